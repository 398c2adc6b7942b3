<Document xmlns="urn:iso:std:iso:20022:tech:xsd:pain.001.001.09"><CstmrCdtTrfInitn>
  <GrpHdr><MsgId>RUN-3</MsgId><CreDtTm>2027-01-04T08:00:00</CreDtTm><InitgPty><Nm>Payroll Bureau</Nm></InitgPty></GrpHdr>
  <PmtInf><PmtInfId>A</PmtInfId><ReqdExctnDt><Dt>2027-01-05</Dt></ReqdExctnDt>
    <Dbtr><Nm>Alder Works</Nm></Dbtr><UltmtDbtr><Nm>Alder Holdings</Nm></UltmtDbtr>
    <CdtTrfTxInf><Amt><InstdAmt Ccy="EUR">10.00</InstdAmt></Amt><Cdtr><Nm>Ines Varga</Nm></Cdtr></CdtTrfTxInf>
    <CdtTrfTxInf><Amt><InstdAmt Ccy="EUR">20.00</InstdAmt></Amt><UltmtDbtr><Nm>Alder North</Nm></UltmtDbtr>
      <Cdtr><Nm>Tomas Reyl</Nm></Cdtr></CdtTrfTxInf>
  </PmtInf>
  <PmtInf><PmtInfId>B</PmtInfId><Dbtr><Nm>Finch Works</Nm></Dbtr>
    <CdtTrfTxInf><Amt><InstdAmt Ccy="CHF">30.00</InstdAmt></Amt><Cdtr><Nm>Noor Haddadin</Nm></Cdtr></CdtTrfTxInf>
  </PmtInf>
</CstmrCdtTrfInitn></Document>
