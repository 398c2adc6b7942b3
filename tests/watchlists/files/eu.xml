<?xml version="1.0" encoding="UTF-8"?>
<export xmlns="http://eu.europa.ec/fpi/fsd/export"><sanctionEntity euReferenceNumber="EU.1.1" logicalId="1">
  <regulation programme="ARMS"/><subjectType code="person" classificationCode="P"/>
  <nameAlias wholeName="ДРАВОШ" nameLanguage="RU" strong="true"/>
  <nameAlias wholeName="The Auditor" nameLanguage="EN" strong="true"><remark>low quality alias</remark></nameAlias>
  <nameAlias wholeName="" firstName="Arkady" lastName="Dravosh" nameLanguage="" strong="true"/>
  <citizenship countryIso2Code="RU"/>
  <birthdate circa="false" calendarType="ISLAMIC" birthdate="1968-03-14" year="1387"/>
  <address city="Samara" countryIso2Code="00" countryDescription="UNKNOWN"><contactInfo key="WEB_SITE" value="dravosh.example"/></address>
  <identification number="719004" identificationTypeCode="passport" countryIso2Code="00"/>
</sanctionEntity></export>
