<?xml version="1.0" encoding="utf-8"?>
<Sanctions xmlns="https://sanctionslistservice.ofac.treas.gov/api/PublicationPreview/exports/ADVANCED_XML">
  <ReferenceValueSets>
    <CountryValues><Country ID="1" ISO2="RU">Russia</Country></CountryValues>
    <FeatureTypeValues><FeatureType ID="8">Birthdate</FeatureType><FeatureType ID="25">Location</FeatureType></FeatureTypeValues>
    <IDRegDocTypeValues><IDRegDocType ID="1571">Passport</IDRegDocType></IDRegDocTypeValues>
    <NamePartTypeValues><NamePartType ID="1520">Last Name</NamePartType><NamePartType ID="1521">First Name</NamePartType></NamePartTypeValues>
    <PartySubTypeValues><PartySubType ID="4" PartyTypeID="1">Unknown</PartySubType></PartySubTypeValues>
    <PartyTypeValues><PartyType ID="1">Individual</PartyType></PartyTypeValues>
    <SanctionsTypeValues><SanctionsType ID="1">Program</SanctionsType></SanctionsTypeValues>
  </ReferenceValueSets>
  <Locations><Location ID="5"><LocationCountry CountryID="1"/>
    <LocationPart><LocationPartValue Primary="true"><Value>Samara</Value></LocationPartValue></LocationPart></Location></Locations>
  <IDRegDocuments><IDRegDocument IDRegDocTypeID="1571" IdentityID="3"><IDRegistrationNo>719004</IDRegistrationNo></IDRegDocument></IDRegDocuments>
  <DistinctParties><DistinctParty FixedRef="7"><Profile ID="7" PartySubTypeID="4">
    <Identity ID="3">
      <Alias Primary="false" LowQuality="true"><DocumentedName DocNameStatusID="2">
        <DocumentedNamePart><NamePartValue NamePartGroupID="1">The Auditor</NamePartValue></DocumentedNamePart></DocumentedName></Alias>
      <Alias Primary="true" LowQuality="false">
        <DocumentedName DocNameStatusID="2"><DocumentedNamePart><NamePartValue NamePartGroupID="1">ДРАВОШ</NamePartValue></DocumentedNamePart></DocumentedName>
        <DocumentedName DocNameStatusID="1">
          <DocumentedNamePart><NamePartValue NamePartGroupID="2">Arkady</NamePartValue></DocumentedNamePart>
          <DocumentedNamePart><NamePartValue NamePartGroupID="1">DRAVOSH</NamePartValue></DocumentedNamePart></DocumentedName></Alias>
      <NamePartGroups><MasterNamePartGroup>
        <NamePartGroup ID="1" NamePartTypeID="1520"/><NamePartGroup ID="2" NamePartTypeID="1521"/></MasterNamePartGroup></NamePartGroups>
    </Identity>
    <Feature FeatureTypeID="8"><FeatureVersion><DatePeriod>
      <Start><From><Year>1968</Year><Month>3</Month><Day>1</Day></From></Start>
      <End><To><Year>1968</Year><Month>3</Month><Day>31</Day></To></End></DatePeriod></FeatureVersion></Feature>
    <Feature FeatureTypeID="25"><FeatureVersion><VersionLocation LocationID="5"/><VersionLocation LocationID="404"/></FeatureVersion></Feature>
  </Profile></DistinctParty></DistinctParties>
  <SanctionsEntries><SanctionsEntry ProfileID="7"><SanctionsMeasure SanctionsTypeID="1"><Comment>ARMS</Comment></SanctionsMeasure></SanctionsEntry></SanctionsEntries>
</Sanctions>
