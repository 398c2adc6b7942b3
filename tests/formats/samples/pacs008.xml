<?xml version="1.0" encoding="UTF-8"?>
<Envelope>
<h:AppHdr xmlns:h="urn:iso:std:iso:20022:tech:xsd:head.001.001.02">
  <h:BizMsgIdr>HDR-77</h:BizMsgIdr><h:MsgDefIdr>pacs.008.001.08</h:MsgDefIdr>
</h:AppHdr>
<Document xmlns="urn:iso:std:iso:20022:tech:xsd:pacs.008.001.08"><FIToFICstmrCdtTrf>
  <GrpHdr><MsgId>MSG-77</MsgId><CreDtTm>2027-01-04T09:30:00+01:00</CreDtTm><NbOfTxs>2</NbOfTxs>
    <SttlmInf><SttlmMtd>INDA</SttlmMtd></SttlmInf></GrpHdr>
  <CdtTrfTxInf>
    <PmtId><EndToEndId>E2E-1</EndToEndId></PmtId>
    <IntrBkSttlmAmt Ccy="EUR">1250.50</IntrBkSttlmAmt><IntrBkSttlmDt>2027-01-04</IntrBkSttlmDt><ChrgBr>SHAR</ChrgBr>
    <IntrmyAgt1><FinInstnId><BICFI>MIDDFRPP</BICFI></FinInstnId></IntrmyAgt1>
    <UltmtDbtr><Nm>Fernhill Trust</Nm></UltmtDbtr>
    <Dbtr><Nm>Jürgen Falkenrath</Nm>
      <PstlAdr><StrtNm>Lindenweg</StrtNm><BldgNb>8</BldgNb><TwnNm>Kassel</TwnNm><Ctry>DE</Ctry></PstlAdr>
      <Id><PrvtId><DtAndPlcOfBirth><BirthDt>1971-03-09</BirthDt><CityOfBirth>Fulda</CityOfBirth></DtAndPlcOfBirth>
        <Othr><Id>C01X00T47</Id></Othr></PrvtId></Id></Dbtr>
    <DbtrAcct><Id><IBAN>DE89370400440532013000</IBAN></Id></DbtrAcct>
    <DbtrAgt><FinInstnId><BICFI>SENDDEFF</BICFI></FinInstnId></DbtrAgt>
    <CdtrAgt><FinInstnId><BICFI>RECVGB2L</BICFI><Nm>Receiving Bank plc</Nm></FinInstnId></CdtrAgt>
    <Cdtr><Nm>Alder &amp; Finch Ltd</Nm><PstlAdr><Ctry>GB</Ctry><AdrLine>4 Mill Lane</AdrLine><AdrLine>Leeds</AdrLine></PstlAdr></Cdtr>
    <CdtrAcct><Id><Othr><Id>10442871</Id></Othr></Id></CdtrAcct>
    <InstrForCdtrAgt><InstrInf>Call on arrival</InstrInf></InstrForCdtrAgt>
    <Purp><Cd>GDDS</Cd></Purp>
    <RmtInf><Ustrd>Invoice 881</Ustrd><Ustrd>oak flooring</Ustrd></RmtInf>
  </CdtTrfTxInf>
  <CdtTrfTxInf>
    <PmtId><EndToEndId>NOTPROVIDED</EndToEndId><TxId>TX-2</TxId></PmtId>
    <IntrBkSttlmAmt Ccy="JPY">90000</IntrBkSttlmAmt>
    <Dbtr><Nm>Odile Marchetti</Nm></Dbtr><Cdtr><Nm>Hoshino Paper KK</Nm></Cdtr>
  </CdtTrfTxInf>
</FIToFICstmrCdtTrf></Document>
</Envelope>
