<Document xmlns="urn:iso:std:iso:20022:tech:xsd:pacs.009.001.08"><FICdtTrf>
  <GrpHdr><MsgId>COV-1</MsgId><CreDtTm>2027-01-04T09:30:00Z</CreDtTm></GrpHdr>
  <CdtTrfTxInf>
    <PmtId><EndToEndId>E2E-9</EndToEndId></PmtId><IntrBkSttlmAmt Ccy="USD">70000</IntrBkSttlmAmt>
    <Dbtr><FinInstnId><BICFI>SENDDEFF</BICFI></FinInstnId></Dbtr>
    <Cdtr><FinInstnId><BICFI>RECVGB2L</BICFI></FinInstnId></Cdtr>
    <UndrlygCstmrCdtTrf>
      <UltmtDbtr><Nm>Fernhill Trust</Nm></UltmtDbtr>
      <Dbtr><Nm>Odile Marchetti</Nm></Dbtr><Cdtr><Nm>Hoshino Paper KK</Nm></Cdtr>
      <RmtInf><Ustrd>Pulp order 12</Ustrd></RmtInf>
    </UndrlygCstmrCdtTrf>
  </CdtTrfTxInf>
</FICdtTrf></Document>
