<Document xmlns="urn:iso:std:iso:20022:tech:xsd:camt.053.001.08"><BkToCstmrStmt>
  <GrpHdr><MsgId>DAY-4</MsgId><CreDtTm>2027-01-05T01:00:00Z</CreDtTm></GrpHdr>
  <Stmt><Id>S-4</Id><Acct><Id><IBAN>GB29NWBK60161331926819</IBAN></Id><Ownr><Nm>Alder Works</Nm></Ownr></Acct>
    <Ntry><Amt Ccy="GBP">4.20</Amt><CdtDbtInd>DBIT</CdtDbtInd><BookgDt><Dt>2027-01-04</Dt></BookgDt>
      <AddtlNtryInf>Account fee</AddtlNtryInf></Ntry>
    <Ntry><Amt Ccy="GBP">300.00</Amt><CdtDbtInd>CRDT</CdtDbtInd><BookgDt><Dt>2027-01-04</Dt></BookgDt>
      <NtryDtls>
        <TxDtls><Amt Ccy="GBP">100.00</Amt><RltdPties><Dbtr><Pty><Nm>Ines Varga</Nm></Pty></Dbtr></RltdPties>
          <RmtInf><Ustrd>Rent January</Ustrd></RmtInf></TxDtls>
        <TxDtls><RltdPties><Dbtr><Pty><Nm>Tomas Reyl</Nm></Pty></Dbtr></RltdPties></TxDtls>
      </NtryDtls></Ntry>
    <AddtlStmtInf>Rates change in March</AddtlStmtInf>
  </Stmt>
</BkToCstmrStmt></Document>
