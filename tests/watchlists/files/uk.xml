<?xml version="1.0" encoding="utf-8"?>
<Designations>
  <Designation><UniqueID>XXX0001</UniqueID>
    <Names>
      <Name><Name6>The Auditor</Name6><NameType>Alias</NameType><AliasStrength>Low quality a.k.a</AliasStrength></Name>
      <Name><Name1>Arkady</Name1><Name6>DRAVOSH</Name6><NameType>Primary Name</NameType></Name>
    </Names>
    <NonLatinNames><NonLatinName><NameNonLatinScript>ДРАВОШ </NameNonLatinScript></NonLatinName></NonLatinNames>
    <RegimeName>ARMS</RegimeName><IndividualEntityShip>Individual</IndividualEntityShip>
    <IndividualDetails><Individual>
      <DOBs><DOB>04/03/1968</DOB><DOB>dd/mm/1969</DOB><DOB>00/05/1970</DOB><DOB>15/08/19yy</DOB></DOBs>
      <PassportDetails><Passport><PassportNumber>719004</PassportNumber></Passport></PassportDetails>
      <Nationalities><Nationality>Russia</Nationality></Nationalities>
    </Individual></IndividualDetails>
  </Designation>
  <Designation><UniqueID>XXX0002</UniqueID>
    <Names><Name><Name6>IMO 1999917 ("MARISVELA")</Name6><NameType>Primary name</NameType></Name></Names>
    <IndividualEntityShip>Ship</IndividualEntityShip>
    <ShipDetails><Ship><IMONumbers><IMONumber>IMO1999917</IMONumber></IMONumbers></Ship></ShipDetails>
  </Designation>
</Designations>
