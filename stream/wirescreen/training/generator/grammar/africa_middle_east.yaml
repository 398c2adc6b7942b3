# Africa and the Middle East.
ng:
  weight: 2
  countries: NG GH
  faker: en_NG yo_NG ig_NG ha_NG tw_GH
  rules:
    legal: 4* Ltd|4* Limited|2* Nigeria Limited|Nig Ltd|Plc|Ventures|Enterprises|Global Resources Ltd|& Sons|Ghana Ltd
    full_name: "{super}|2* {surname} {given} {given}|{given} {given} {surname}|0.3* {surname}, {given} {given}"
    local: |
      4* <NIP|NIP Transfer|TRF|Transfer|MOB TRF|USSD Transfer|NIBSS Instant Payment|Mobile Trf|ONB TRF|NXG TRF|MoMo Transfer> <to|from|FRM|IFO|B/O> {party} <to {party}|{bank}|{note}|> {ref?}
      3* <NIP|TRF|FIP|MOB|CIP|NEFT|UTO>/<{bank}/|{#12}/|>{party}/{note}</{ref}|>
      TRF/{note}/FRM {payee} TO {payee}
      Transfer to {party} \| {bank} \| {#10} <\| {purpose}|>
      2* <POS/WEB Purchase|POS Pur|WEB Pur|POS Trf @|ATM WDL @> {#8?} {merchant:cut22} <{town} [L NG]|LANG|{#6}|>
      2* <Stamp Duty Charge|Electronic Money Transfer Levy|SMS Notification Charge|VAT on NIP Transfer Fee|Commission on NIP Transfer|Account Maintenance Charge|Airtime Purchase 080{#8}|Card Maintenance Fee|USSD Session Charge|Data Bundle|E-Levy|COT> {period?}
ke:
  weight: 1.6
  countries: KE TZ UG RW ET ZM
  faker: en_KE sw
  rules:
    legal: 4* Ltd|4* Limited|Kenya Ltd|(K) Ltd|Enterprises|Sacco|(U) Ltd|East Africa Ltd|PLC
    full_name: "{super}|{given} {given} {surname}"
    mobile: 2547{#8}|07{#8}|07******{#3}|2547*****{#3}
    local: |
      3* <Customer Transfer to|Funds received from|Customer Payment to Small Business to|Customer Transfer Fuliza M-Pesa to> <- |>{mobile} <- |>{person}
      3* <Pay Bill to|Pay Bill Online to|Merchant Payment to|Buy Goods|Business Payment from|Salary Payment from|Customer Withdrawal At Agent Till|Deposit of Funds at Agent Till> {#6-7} - <{merchant}|{org}> <Acc. {ref}|via API|{town}||>
      {@10} Confirmed. Ksh{amount} <sent to|paid to|received from> {payee} {mobile?} on {date} at {time}
      2* <MPESA|M-PESA|MPS|PesaLink|EFT|RTGS|Mobile Money|MPESA C2B> {mobile?} {@10?} {party}
      <Airtime Purchase|Pay Bill Charge|Withdrawal Charge|Customer Transfer of Funds Charge|Excise Duty|Ledger Fee|OverDraft of Credit Party|OD Loan Repayment|Bundle Purchase|Transaction cost>
za:
  weight: 2
  countries: ZA
  faker: zu_ZA en_GB
  rules:
    legal: 5* (Pty) Ltd|3* Pty Ltd|2* CC|Ltd|Limited|Inc|SA (Pty) Ltd|Trust
    postcode: "{#4}"
    local: |
      4* <POS Purchase|Cheque Card Purchase|Card Purchase|Purch|Fuel Purchase|POS Local Purchase> {merchant:cut20} {town?} <{#6}*{#4} {dd} {mon}|(Card {#4})|{#4}*{#4}|>
      4* <Magtape Credit|Magtape Debit|Debit Order|DebiCheck|ACB Credit|ACB Debit:External|IB Payment To|IB Payment From|Internet Pmt To|App Payment To|Immediate Payment|PayShap Payment|RTC Credit|Digital Payment Dt|Payment Received:|Banking App External Payment:|NAEDO> {party:cut22} <{ref}|{purpose}|>
      0.5* <[O Yoco] *|[O PayFast]*|[O SnapScan] |IK *|[O Zapper] >{merchant} {place?}
      2* <#Monthly Account Fee|#Service Fees|Cash Dep Fee|Prepaid Airtime|Prepaid Electricity|Honouring Fee|Int on Debit Balance|Notific Fee SMS|Autobank Cash Withdrawal|Cash Send|{english_operation}> {ref?}
francophone_africa:
  inherits: fr
  weight: 1.3
  countries: MA DZ TN SN CI CM ML CD BF GA MG
  rules:
    legal: 4* SARL|3* SA|SARL AU|SUARL|SPA|EURL|et Frères|GIE
    country_name: |
      Maroc|Morocco|Algérie|Tunisie|Sénégal|Côte d'Ivoire|Ivory Coast|Cameroon|Mali|RD Congo|Burkina Faso|Gabon
      Madagascar
    street: 2* {super}|<Quartier|Cité|Lot|Immeuble|Résidence|Zone Industrielle> {street_name} <BP {#3-4}|>
    local: |
      2* {super}|2* {customer}
      0.5* <Orange Money|Mobile Money|Mise à disposition|Retrait GAB|Versement effectué par> {person} {ref?}
gulf:
  weight: 3
  countries: AE SA QA KW BH OM EG JO LB IQ SY YE LY SD
  rules:
    legal: 6* LLC|2* L.L.C|2* FZE|FZCO|FZ-LLC|DMCC|2* WLL|W.L.L.|Est.|Co.|PJSC|SAOG|S.A.E.|SAL|Company|K.S.C.
    country_name: |
      2* UAE|U.A.E.|2* United Arab Emirates|Saudi Arabia|KSA|Qatar|Kuwait|Bahrain|Oman|Egypt|Jordan|Lebanon|Iraq|Syria
      Yemen|Libya|Sudan
    surname: 2* {super}|<Al |Al-|Al|El |El-|Abu >{surnames}
    full_name: |
      2* {super}|2* {given} {given} {surname}|{given} {given} {given} {surname}
      0.5* {given} <bin|bint|ben> {given} {surname}
    trading_name: |
      2* {super}
      2* Al <{given}|{surnames}|Noor|Madina|Khaleej|Waha|Fajr|Safa|Baraka> <{org_words}|General Trading|Trading & Contracting|for {org_words}>
    street: |
      2* <PO Box|P.O. Box|P.O.Box> {#3-6}|<Office|Shop|Villa|Flat> {house} Al {surnames} <Building|Tower|Street|Road>
      {super}
    address: "{street}¶{town}<,|> {country?}"
    local: |
      3* {customer}
      3* <Inward Remittance|Outward Remittance|IPI TT Ref: {ref}|Telegraphic Transfer|Local Transfer|SARIE Incoming|Aani to|WPS Salary|MBTRF B/O|CliQ transfer|Fawri+|IPN transfer|SADAD Payment> {money?} {party} <{note}|/REF/{note}|FAM|SAL|GDS|>
      3* <POS-Purchase|PUR {day}|Card No. {pan}|mada Purchase|KNET POS|NFC - (AP-PAY)-|> {merchant} {town}< |:>[L {alpha2}] <{#6} {date} {money}|>
      <Value Added Tax|Murabaha Instalment|Profit Payout|Fall Below Fee|CDM Cash Deposit|Salary Transfer WPS|{english_operation}>
ir:
  weight: 0.7
  countries: IR AF
  rules:
    legal: 3* Co.|Company|PJS|Ltd|Industrial Group|Kish Co
    full_name: 3* {super}|{given} {given} {surname}|0.4* Seyed {given} {surname}
    street: No. {house}, {street_name} <St.|Ave.|Alley|Blvd>
    local: 2* {customer}|{trade}|{loose}
il:
  weight: 0.5
  countries: IL
  rules:
    legal: 5* Ltd|Ltd.|Israel Ltd|({year}) Ltd
    local: "{customer}|{loose}|{card}"
elsewhere:
  weight: 1.2
  countries: LU MT IS LI MC GI JE KY VG BM BS BZ SC MU MH LR CW JM TT FJ PG MN KG TJ TM AO MZ ZW BW NA SO HT NI HN SV
  rules:
    legal: 4* Ltd|4* Limited|2* S.A.|Inc.|Corp.|S.à r.l.|SICAV|L.P.|Holdings Ltd|ehf|Anstalt|N.V.
    given: "{given:abroad}"
    surname: "{surname:abroad}"
    local: 3* {customer}|{trade}|{institution_field}
