<?xml version="1.0" standalone="yes"?>
<sdnList xmlns="https://sanctionslistservice.ofac.treas.gov/api/PublicationPreview/exports/XML">
  <publshInformation><Record_Count>2</Record_Count></publshInformation>
  <sdnEntry>
    <uid>7</uid><firstName>Arkady</firstName><lastName>DRAVOSH</lastName><sdnType>Individual</sdnType>
    <programList><program>ARMS</program><program>SDGT</program></programList>
    <idList>
      <id><idType>Passport</idType><idNumber>AB 719004</idNumber><idCountry>Russia</idCountry></id>
      <id><idType>Gender</idType><idNumber>Male</idNumber></id>
    </idList>
    <akaList>
      <aka><category>strong</category><lastName>DRAVOSCH</lastName><firstName>Arkadi</firstName></aka>
      <aka><category>weak</category><lastName>The Auditor</lastName></aka>
    </akaList>
    <addressList><address><address1>1 Quay</address1><city>Riga</city><country>Latvia</country></address></addressList>
    <dateOfBirthList><dateOfBirthItem><dateOfBirth>14 Mar 1968</dateOfBirth></dateOfBirthItem></dateOfBirthList>
  </sdnEntry>
  <sdnEntry>
    <uid>8</uid><lastName>MARISVELA</lastName><sdnType>Vessel</sdnType>
    <programList><program>OIL</program></programList>
    <idList><id><idType>Vessel Registration Identification</idType><idNumber>IMO 1999917</idNumber></id></idList>
    <vesselInfo><vesselFlag>Panama</vesselFlag></vesselInfo>
  </sdnEntry>
</sdnList>
