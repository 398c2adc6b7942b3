# South, south-east and east Asia, Australia and New Zealand.
au:
  weight: 4
  countries: AU
  rules:
    legal: 8* Pty Ltd|Pty. Ltd.|2* Pty Limited|2* Ltd|Limited|P/L|Pty|Australia Pty Ltd|Pty Lt
    postcode: "{#4}"
    place: |
      3* {town}|2* {town} [L <AU|AUS>]|2* {town} {state} [L <AU|AUS>]|{town} {state}|{town} [L <NS|VI|QL|WA>] [L AUS]
    address: "{street}¶{town} {state} {postcode}¶{country?}"
    local: |
      5* {merchant:cut25} {store?} {place} <Card xx{#4} Value Date: {dd}/{mm}/{year}|||>
      3* <EFTPOS|EFTPOS Purchase|Visa Debit Purchase Card {#4}|Debit Card Purchase|Visa Purchase|V{#4} {dd}/{mm}|POS Authorisation|EFTPOS Debit> {outlet}
      {merchant} - <Visa Purchase|EFTPOS Purchase|Direct Debit> - Receipt {#6} In {town} Date {dd} {mon} {year} Card {pan}
      3* <Transfer to|Transfer from|Fast Transfer From|Osko Payment|Osko Deposit|PayID Payment to|Pay Anyone to|Deposit Online {#7}|Withdrawal Mobile {#7} Tfr|Internet Banking Payment {#6} to|NPP Payment from> {party} <NetBank|PayID Phone|App||> {note?}
      2* <Direct Debit|Direct Credit> {#6} {org:cut16} <{ref}|{note}>
      <BPAY|BPAY Bill Payment|Internet BPAY|Salary|Deposit-Salary|Payment by authority to> {org} {ref?}
      2* {english_operation}
nz:
  inherits: au
  weight: 1.5
  countries: NZ
  faker: en_NZ
  rules:
    legal: 3* Ltd|3* Limited|NZ Ltd|(NZ) Limited|Trust
    place: 3* {town}|{town} [L <NZ|NZL>]
    address: "{street}¶{town} {postcode}¶{country?}"
    local: |
      3* {merchant:cut20} <{place}|{#4}-****-****-{#4} Df|{#4} {#6}|>
      3* <AP|BP|DD|DC|Bill Payment|Automatic Payment|Direct Credit|Direct Debit|POS W/D|Pay|From|AP#{#8} TO> {party:cut20}< | ;>{note:cut12} {ref?}
      {party:cut20} {purpose:cut12} [P {surname}] {ref?}
      <MB Transfer|TFR|FN Transfer> <To|From> {#2}-{#4}-{#7}-{#2} {purpose?}
      {english_operation}
in:
  weight: 5
  countries: IN
  faker: en_IN
  rules:
    legal: |
      6* Pvt Ltd|4* Private Limited|2* Pvt. Ltd.|3* Ltd|3* Limited|LLP|India Pvt Ltd|& Sons|and Co|Private Limi|P Ltd
    full_name: |
      5* {super}|{given} <Kumar|Kumari|Devi|Singh|Prasad|Lal|Bai|Kaur> {surname?}|{given} {initial} {initial?}
      0.5* {given} <S/O|D/O|SO|WO> {given} {surname}|0.4* {given}
    shop_name: |
      3* {super}|<Sri|Shree|Shri|New|Jai|Om|Maa> <{given}|Balaji|Ganesh|Sai|Lakshmi|Krishna|Durga> {org_words}
      {given} {org_words}
    street: <H No|Plot No|Flat|Shop No|> {house}<,|> {street_name} {street_words} <Sector {1..60}|Near {rare_words} Temple|Phase {1..4}|>
    address: "{street}¶{town} {state?} {postcode}¶{country?}"
    postcode: "{#6}"
    bank_code: HDFC|ICIC|SBIN|UTIB|KKBK|YESB|PUNB|BARB|CNRB|IDFB|INDB|UBIN|PYTM|FDRL|IOBA
    ifsc: "{bank_code}0{#6}"
    vpa: <{given:lower}{surname:lower}{#2?}|{given:lower}.{#3}|2* {#10}|q{#9}|paytmqr{@10:lower}|{coined:lower}.rzp>@<ybl|okaxis|oksbi|okhdfcbank|okicici|paytm|upi|ibl|axl|apl|ptys>
    purpose: |
      3* {super}|2* UPI|Payment from Ph|Payment|NA|Pay to merchant|Sent using UPI|Collect request|Oid{#8}|EMI|Recharge
      UPIIntent|No remarks
    counterparty: 3* {person}|2* {merchant}|{company}
    operation: |
      {english_operation}
      <ATM WDL|NWD-{pan}|ATW-{pan}|Cash Dep Self|By Cash|By Clg|Int.Pd:{period}|SMS Charges incl GST|CGST|SGST|TDS on FD|AMB Chrg|Chq Paid-MICR CTS|Sweep Trf|FD Premat Proceeds|RD Installment|Consolidated Charges for A/c|Debit Card AMC|NACH Rtn Chrg|EMI {#8} Chq S{#10}|IMPS Chgs|UPI Lite Top-up>
    local: |
      3* UPI-{counterparty}-{vpa}-{ifsc}-{#12}-{purpose}
      3* <|TO TRANSFER-|BY TRANSFER->UPI/<DR|CR>/{#12}/<{counterparty:cut8}|{counterparty}>/{bank_code}/{vpa:cut12}/{purpose:cut8}
      2* UPI/<P2A|P2M>/{#12}/{counterparty:cut20}/<{purpose}/{bank}|{bank:cut10}/{purpose}>
      UPI/<{counterparty}/{#12}/{purpose}|{#12}/{purpose}/{vpa}/{bank}>
      2* <NEFT|RTGS> <CR|DR>-{ifsc}-{payee}-<{payee}|NETBANK>-{bank_code}N{#11}
      2* <NEFT|RTGS|INB|IFT|TPT>{=mark}{bank_code}{@12}{=mark}{payee}<{=mark}{bank}|{=mark}{note}|>
      2* <IMPS|MMT/IMPS|IMPS/P2A>{=mark}{#12}{=mark}{counterparty}{=mark}<{bank_code}|{bank}>{=mark}<XXXXXXXX{#4}{=mark}|>{purpose}
      <ACH D- |ACH C- |NACH/|ECS/|ACH/|BIL/ONL/{#9}/|CMS/{#9}/|Salary by >{org}<-|/>{ref}
      2* <POS {pan} |PCD/{#4}/|VPS/|ECOM PUR/|VIN/|ME DC SI {pan} >{merchant:cut20}</{town}/{#6}| {town}|>
      0.5* <Paid to|Received from|Money sent to|Chq paid to|M/s|By Transfer> {counterparty}
      2* {operation}
    mark: 2* /|2* -|*
pk:
  weight: 1
  countries: PK BD LK NP
  faker: en_PK
  rules:
    legal: 3* (Pvt) Ltd|Pvt Ltd|(Private) Limited|2* Ltd|Limited|Mills Ltd|& Brothers|PLC
    full_name: 3* {super}|<Muhammad|Mohammad|Md|Md.|Syed|Mst|Abdul|M> {given} {surname?}
    local: |
      3* <IBFT|Raast P2P Fund transfer|Inter Bank Funds Transfer|BEFTN Inward|NPSB Transfer|CEFTS|Money Transferred|Home Remittance|Online Cash Deposit> <to|from|-|> {party} <{bank}|{account}|STAN ({#6})|>
      {card}
      <Withholding Tax|FED on charges|Zakat Deduction|Profit Paid|Excise Duty|Mobile Topup|{english_operation}>
sg:
  weight: 1.6
  countries: SG
  rules:
    legal: 7* Pte Ltd|4* Pte. Ltd.|Ltd|Private Limited|LLP|(S) Pte Ltd|Asia Pacific Pte Ltd
    full_name: 3* {surname} {given} {given}|{given:abroad} {surname} <{given} {given}|>|{super}
    town: 5* [L Singapore]|{super}
    street: <Blk |>{house} {street_name} {street_words} <#{01..30}-{01..99}|>
    postcode: "{#6}"
    local: |
      3* <PayNow Transfer|Incoming PayNow Ref {#7}|FAST Payment via PayNow-<Mobile|UEN>|Fund Transfer|Inward Credit-FAST|ICT|Inward CR - GIRO|IBG GIRO> <To:|From:|to|from|> {party} <OTHR|SALA|COLL|SUPP|IVPT|> {note?}
      3* <NETS QR Payment {#9} To:|NETS Debit-Consumer|Debit Card Transaction|POS|BAT|MST> {merchant} <SI [L SGP] {dd}{mon:upper}|{place}|> {pan?}
      {card}
      {english_operation}
my:
  weight: 1.3
  countries: MY
  language: ms
  rules:
    legal: 7* Sdn Bhd|3* Sdn. Bhd.|2* Berhad|Bhd|(M) Sdn Bhd|Enterprise|PLT
    full_name: 3* {given} {given?} <bin|binti|bt|b.|bte> {given}|0.5* {given} <A/L|A/P> {given}|{super}
    trading_name: 2* {super}|<Kedai|Restoran|Syarikat|Klinik|Pasaraya|Perniagaan> {core}
    street: <No.|Lot|> {house}<,|> Jalan {street_name} <{1..20}/{1..9}|> <Taman {street_name}|>
    address: "{continental_address}"
    purpose: "{super}|<Sewa rumah|Gaji|Bayaran|Makan|Duit belanja|Yuran|Simpanan|Hutang|Pindahan dana>"
    local: |
      4* <DuitNow Transfer|DuitNow QR|DuitNow to Account|IBG Credit|Instant Transfer|Transfer fr A/C|Transfer to A/C|IBK Fund Tfr to A/C|FPX Payment|JomPAY> {ref?} {party}< |* | * >{purpose?}
      2* <Sale Debit|MyDebit Purchase|Pre-Auth Debit|Payment via MyDebit> {merchant} {place?}
      <Hibah|Profit Paid|Cash Withdrawal|Svg Giro Cr|Caj perkhidmatan|{english_operation}>
id:
  weight: 1.5
  countries: ID
  faker: id_ID
  language: id
  rules:
    legal: Tbk|PT|Indonesia|(Persero) Tbk
    company_name: <5* PT|3* PT.|2* CV|UD> <{core}|{trading_name}> <Jaya|Abadi|Makmur|Sejahtera|Indonesia|Mandiri|Sentosa|Utama|Nusantara|Perkasa|Tbk||>
    shop_name: "{super}|<Toko|Warung|Apotek|Kopi|RM|Bakso|Bengkel> <{given}|{core}>"
    full_name: 6* {super}|{given}
    street: <Jl.|Jl|Jalan> {street_name} <Raya|> No. {house} <RT {#2} RW {#2}|Blok {^1}{#1}|>
    purpose: |
      Gaji|Bayar sewa|Pembayaran invoice|Cicilan|Arisan|Uang makan|Pelunasan|Belanja|Tabungan|Pinjaman|Uang sekolah
      DP pesanan
    operation: |
      Biaya adm|Bunga|Pajak bunga|Tarikan ATM|Setoran tunai|Tarik tunai|Biaya transfer|Saldo awal|Pembelian pulsa
      Biaya kartu|Koreksi|Pemindahbukuan
    local: |
      3* TRSF E-BANKING <CR|DB> {dd}{mm}/FTSCY/WS{#5} {#5-7}.00 {purpose?} {party}
      3* <BI-FAST <CR|DB> Transfer <DR|KE> {#3}|Transfer ke|Transfer dari|Switching CR|KR Otomatis|Kliring|Pembayaran|Top up> {bank?} {party} {purpose?}
      2* <QRIS|Transaksi Debit|Kartu Debit|Pembayaran QR ke> {merchant} {place?}
      2* {operation} {ref?}
ph:
  weight: 1
  countries: PH
  language: fil
  rules:
    legal: 4* Inc|Inc.|3* Corp|Corporation|Philippines Inc|OPC|Co
    full_name: |
      2* {super}|{given} {given} {initial}. {surname}|{surname}, {given} {surname}
      0.3* Ma. {given} <Dela|De los|De> {surname}
    street: "{super} <Brgy. {street_name}|Barangay {street_name}|>"
    local: |
      3* <InstaPay Transfer|PESONet|Sent via GCash|Send Money|Fund Transfer|Received money|Remittance|Padala|Cash in|Bills Payment|Payment> <to|from|> {party} <{bank}|09{#9}|Ref. No. {#13}|>
      2* {card}
      <InstaPay Fee|Tax Withheld|Buy Load|Interest Earned|ELINK Transfer|{english_operation}>
indochina:
  weight: 0.7
  countries: TH KH MM
  faker: en_TH
  rules:
    legal: 4* Co., Ltd.|2* Co Ltd|Co.,Ltd.|Company Limited|Public Company Limited|PCL|(Thailand) Co., Ltd.
    street: "{house} <Moo {1..12}|Soi {street_name} {1..60}|> {street_name} <Rd|Road>"
    local: |
      2* <PromptPay Transfer|Transfer to|Transfer from|Paid for Ref X{#4}|QR Payment|Bill Payment> <X{#4}|> {party}
      {customer}|{card}
vn:
  weight: 0.8
  countries: VN
  language: vi
  rules:
    legal: Co., Ltd|JSC|Joint Stock Company|Company Limited|Corporation|Vietnam Co Ltd
    company_name: |
      {super}
      <Cong ty TNHH|CTY TNHH|Cong ty Co phan|CTCP|CT TNHH MTV> <TM|Thuong mai|XNK|Dau tu|San xuat|> {given} {given}
    full_name: 3* {surname} <Van|Thi|{given}> {given}|{surname} Thi {given} {given}|{given} {surname}
    purpose: chuyen tien|chuyen khoan|thanh toan|thanh toan tien hang|tra luong|tien nha|hoc phi|tam ung|TT hoa don
    local: |
      3* <MBVCB.{#10}.|IBFT |CT DEN:{#12} |>{payee} {purpose} {ref?}
      CT tu {#10} {person} toi {#12} {payee} <tai {bank}|>|{customer}
      <Phi dich vu|Tra lai tien gui|Rut tien tai ATM|Thu phi SMS|{purpose}>
cn:
  weight: 3
  countries: CN HK TW
  rules:
    legal: |
      5* Co., Ltd.|4* Co Ltd|3* Co.,Ltd|4* Limited|2* Ltd|Company Limited|Co., Limited|Corporation|(HK) Limited
      Group Co Ltd
    given: |
      3* {given_names}{given_names:lower}|{given_names}|{given_names} {given_names}|0.3* {given_names}-{given_names}
    surname: "{surnames}"
    full_name: 5* {surname} {given}|2* {given} {surname}|0.5* {surname}, {given}|0.5* {given:abroad} {surname}
    pinyin: <Hua|Xin|Hong|Jin|Tian|Hai|Long|Feng|Da|Sheng|Tai|Yong|Rui|Heng|Zhong|Dong|Kang|Bao><da|xing|tai|feng|yuan|li|cheng|long|hui|xin|tong|sheng|wei|yang>
    company_name: |
      5* <{towns}|{states}> <{pinyin}|{core}> <{org_words} {org_words?}|Import and Export|Imp & Exp|International Trade|Technology> {legal}
      <China|Sino|Hong Kong> {core} {org_words} {legal}|{pinyin} {org_words} ({towns}) {legal}|2* {super}
    street: |
      No.{house}<,|> {pinyin} <Road|Rd|Street|East Road|Avenue|Industrial Zone>
      <Rm|Room|Flat|Unit> {#3-4}<,|> {1..30}/F<,|> {core} <Building|Bldg|Centre|Tower|Commercial Building> {house} {street_name} <Road|Rd>
    address: |
      3* {street}¶{town}<,|> {state?} {country}|{street}¶{town} <District|City>¶{town} {country?}|{town} {country}
    postcode: "{#6}"
    local: |
      4* {customer}|2* {trade}
      <FPS|FPS Transfer|CHATS|Autopay|EPS|PPS|UnionPay|Alipay*|WeChat Pay*|Octopus AAVS> {party} {ref?}|{card}
jp:
  weight: 1.2
  countries: JP
  rules:
    legal: 4* Co., Ltd.|2* K.K.|2* Corporation|Inc.|KK|Ltd|Kabushiki Kaisha|G.K.|Japan KK
    full_name: "{super}|{surname} {given}"
    street: "{1..9}-{1..30}-{1..20} {surname}<cho|machi|> <{1..9}-chome|>"
    postcode: "{#3}-{#4}"
    local: 2* {customer}|<Furikomi|Kyuyo|Transfer|Koza furikae|Visa Debit> <{party}|[O KA){core}]>|2* {card}
kr:
  weight: 0.8
  countries: KR KP
  rules:
    legal: 4* Co., Ltd.|2* Co Ltd|Corp.|Inc.|Corporation|Korea Ltd
    surname: "{surnames}"
    given: "{given_names}< |-|>{given_names:lower}"
    full_name: 3* {surname} {given}|{given} {surname}
    country_name: 2* South Korea|2* Korea|Republic of Korea|0.5* North Korea|0.3* DPRK
    street: "{house}<,|> {given_names}{given_names:lower}-<ro|daero|gil|dong>"
    local: 3* {customer}|{trade}|{card}
