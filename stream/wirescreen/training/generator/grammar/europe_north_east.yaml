# The Nordic countries, central and eastern Europe, and Turkey.
continental:
  rules:
    street: 4* {street_words} {street_name} {house}|{street_name} {house}
    address: "{continental_address}"
    date: 3* {dd}.{mm}.{year}|{year}-{mm}-{dd}|{dd}.{mm}.{yy}
    month: "{mm}"
    local: |
      4* {transfer} {party} {note?}
      3* {party} {note}
      2* {party}
      2* {transfer} {account} {party} {address?} {note}
      4* {card_prefix} {day?} {merchant:cut22} {place?}
      {card_prefix} {pan} {date} {merchant}<, |; |\\| >{town} <{code}|{money}|>
      3* {operation} {reference?}
      {note}
se:
  inherits: continental
  weight: 1.4
  countries: SE
  faker: sv_SE
  language: sv
  rules:
    legal: 8* AB|AB (publ)|HB|Aktiebolag|Sverige AB|i {towns} AB
    country_name: Sverige|Sweden
    institution: "{towns}<s|> <Kommun|Energi AB|Universitet|Stad|IF>|<Brf|Region|Föreningen|Stiftelsen> {core}"
    street: 4* {street_name}<gatan|vägen|gränd|torget> {house}|Box {#3-4}
    postcode: "{#3} {#2}"
    transfer: |
      Överföring|Betalning|Autogiro|Swish till|Swish från|Swish betalning|Swish inbetalning|Bankgiro|BG {#3}-{#4}
      PG {#6}-{#1}|Insättning|Utlandsbetalning|E-faktura
    card_prefix: Kortköp|Kortköp {#6}|Reservation Kortköp|Köp|Prel. Kortköp
    purpose: |
      Hyra|Lön|Faktura|Sparande|Mat|Present|Medlemsavgift|Försäkring|Amortering|Barnbidrag|Skatt|Återbetalning|Utlägg
      Resa|Tack för senast|Månadsavgift
    operation: |
      Ränta|Avgift|Uttag|Kontantuttag|Överföring via internet|Årsavgift kort|Preliminärskatt|Pris banktjänster
      Egen överföring|Valutapåslag|Omsättning lån|OCR {#12}|{transfer}
    local: 5* {super}|{merchant:cut15}/{yy}-{mm}-{dd}
norway:
  inherits: continental
  weight: 1
  countries: "NO"
  faker: no_NO
  language: nb
  rules:
    legal: 8* AS|2* ASA|ANS|DA|Norge AS
    country_name: Norge|Norway
    institution: "{towns} <Kommune|Sparebank|Idrettslag|Kraft AS>|<Sameiet|Stiftelsen> {core}|{core} Borettslag"
    street: 4* {street_name}<veien|gata| gate|vegen|s vei> {house}|Postboks {#2-4}
    postcode: "{#4}"
    transfer: |
      Overføring|Nettgiro til:|Nettgiro fra:|Til:|Fra:|Avtalegiro|eFaktura|Straksbetaling|Innbetaling|Giro|Vipps
      Fast oppdrag|Overføring Innland
    card_prefix: Varekjøp|Visa vare|*{#4} {dd}.{mm} NOK {amount}|Visa {#6}|Vipps*
    purpose: |
      Husleie|Lønn|Faktura|Sparing|Strøm|Forsikring|Felleskostnader|Gave|Kontingent|Barnetrygd|Feriepenger|Utlegg
      Takk for sist
    operation: |
      Renter|Gebyr|Omkostninger|Minibank uttak|Overføring mellom egne kontoer|Kreditrenter|Årspris kort|Terminbeløp lån
      Innskudd|KID {#10}|Betalt: {date}
dk:
  inherits: continental
  weight: 1
  countries: DK
  faker: da_DK
  language: da
  rules:
    legal: 5* A/S|5* ApS|I/S|Danmark A/S|Holding ApS|A.m.b.A.
    country_name: Danmark|Denmark
    institution: "{towns} <Kommune|Forsyning|Universitet|Boligforening|Fjernvarme>|<Foreningen|Fonden> {core}"
    street: "{street_name}<vej|gade|s Allé|vænget> {house}"
    postcode: "{#4}"
    transfer: |
      Overførsel|Betalingsservice|BS|MobilePay|Indbetaling|Til|Fra|Straksoverførsel|Indbetalingskort
      Udenlandsk overførsel
    card_prefix: Dankort-nota|Dankort-køb|Visa/Dankort|VDK|Nota|MC/Visa|Kontaktløs Dankort
    purpose: |
      Husleje|Løn|Lønoverførsel|Faktura|Opsparing|Forsikring|Kontingent|Gave|Madkonto|Børnepenge|Feriepenge|Udlæg|Moms
    operation: |
      Rente|Gebyr|Hævning|Til budgetkonto|Gebyrer i alt|Årligt kortgebyr|Ydelse på lån|Kontant indbetaling
      Overskydende skat|Advis {ref}
fi:
  inherits: continental
  weight: 1
  countries: FI
  faker: fi_FI
  language: fi
  rules:
    legal: 8* Oy|2* Oyj|Oy Ab|Ky|ry|Finland Oy|Tmi
    country_name: Suomi|Finland
    full_name: "{super}|{surname} {given} {given?}"
    institution: "{towns}n <kaupunki|Energia Oy|yliopisto|Vesi|seurakunta>|<As Oy|Asunto Oy|Kiinteistö Oy> {core}"
    street: 4* {street_name}<katu|tie|kuja> {house} <{^1} {1..40}|>|PL {#2-3}
    postcode: "{#5}"
    transfer: |
      Tilisiirto|Viitesiirto|E-lasku|Verkkomaksu|SEPA-maksu|Pano|Itsepalvelu|Suoramaksu|Ulkomaanmaksu|Viitemaksu
    card_prefix: Korttiosto|Pkorttimaksu|Korttimaksu|Osto
    purpose: |
      Vuokra|Palkka|Lasku|Vastike|Jäsenmaksu|Vakuutus|Säästö|Lahja|Eläke|Sähkölasku|Veronpalautus|Viesti|Kulukorvaus
    operation: |
      Palvelumaksu|Korko|Automaattinosto|Oma siirto|Lainan lyhennys|Talletuskorko|Käteisnosto|Viite {#10}
      Arkistointitunnus {ref}|Palvelumaksut ajalta {period}
baltic:
  inherits: continental
  weight: 0.8
  countries: EE LV LT
  faker: et_EE lv_LV lt_LT
  language: lt
  rules:
    legal: OÜ|AS|SIA|UAB|AB|MB
    company_name: "{super}|<UAB|SIA|AS|AB|OÜ|VšĮ> <{core}|{trading_name}>"
    street: "{street_name} <iela|g.|tee|mnt|tn|pr.> {house}"
    transfer: Makse|Ülekanne|Maksājums|Pārskaitījums|Mokėjimas|Pervedimas|Payment
    card_prefix: Kaardimakse|Pirkums|Pirkinys|Ost
    purpose: Arve|Palk|Üür|Rēķins|Darba alga|Īre|Sąskaita|Atlyginimas|Už paslaugas|Nuoma|Par precēm|Laenu tagasimakse
    operation: |
      Teenustasu|Kaardi kuutasu|Sularaha väljavõtt|Komisijas maksa|Konta apkalpošana|Komisinis mokestis
      Grynųjų išėmimas|Intress|Palūkanos
pl:
  inherits: continental
  weight: 2.3
  countries: PL
  faker: pl_PL
  language: pl
  rules:
    legal: |
      6* Sp. z o.o.|2* sp z o o|3* S.A.|SA|Sp.j.|Sp. k.|s.c.|Polska Sp. z o.o.|Spółka z ograniczoną odpowiedzialnością
      Spółka Akcyjna
    country_name: 2* Polska|Poland
    company_name: |
      5* {super}|<PHU|P.P.H.U.|FHU|Firma Handlowa|Przedsiębiorstwo|Zakład Usługowy> {core} <{given} {surname}|>
    institution: |
      <Urząd Skarbowy|Urząd Miasta|Gmina|Uniwersytet|Spółdzielnia Mieszkaniowa|Wspólnota Mieszkaniowa> {towns}
      <Fundacja|Stowarzyszenie> {core}
    street: <4* ul.|ul|al.|os.|pl.> <{surname}|{rare_words}> {house}<|/{1..60}| m. {1..60}>
    postcode: "{#2}-{#3}"
    account: "{#26}|PL{#26}|{#2} {#4} {#4} {#4} {#4} {#4} {#4}"
    transfer: |
      Przelew|Przelew przychodzący|Przelew wychodzący|Przelew zewnętrzny|Przelew na rachunek|Przelew na telefon BLIK
      Przelew Elixir|Zlecenie stałe|Polecenie zapłaty|Uznanie|Obciążenie|Przelew natychmiastowy
    card_prefix: Zakup przy użyciu karty|Płatność kartą|Transakcja kartą|Płatność BLIK|Wypłata z bankomatu
    purpose: |
      2* Faktura VAT|FV|Zapłata za fakturę|Wynagrodzenie|Czynsz|Zwrot|Opłata za mieszkanie|Rata kredytu|Składka
      Darowizna|Zasilenie konta|Prezent|Za zakupy|Zaliczka|Zamówienie|Ubezpieczenie|Podatek|Abonament|Alimenty|Za obiad
    operation: |
      Opłata za prowadzenie rachunku|Prowizja|Kapitalizacja odsetek|Podatek od odsetek|Wpłata gotówki|Wypłata gotówki
      Przelew własny|Opłata za kartę|Spłata karty kredytowej|Przewalutowanie|Założenie lokaty|{transfer}
    local: |
      3* {super}
      {transfer}<;|> <Nadawca|Odbiorca|Nazwa nadawcy|Dla|Od>: {party} <Adres: |>{address}<;|> <Tytuł|Tytułem>: {note}
      0.5* {#3}{=subfield}00{transfer}{=subfield}20{note}{=subfield}<27|32>{party}{=subfield}<28|33>{street} {postcode} {town}
      0.4* Lokalizacja: Adres: {merchant} Miasto: {town} Kraj: [L Polska] Data: {date}
cz:
  inherits: continental
  weight: 1.5
  countries: CZ SK
  faker: cs_CZ sk_SK
  language: cs
  rules:
    legal: 6* s.r.o.|3* a.s.|spol. s r.o.|s. r. o.|z.s.|k.s.|CZ s.r.o.
    country_name: Česká republika|Czech Republic|Slovensko|Slovakia
    full_name: "{super}|{surname} {given}"
    street: "{street_name}<ova|ská|ní|> {house}"
    postcode: "{#3} {#2}"
    account: "{#6-10}/{#4}|0.3* {iban}"
    transfer: |
      Příchozí platba|Odchozí platba|Trvalý příkaz|Inkaso|Bezhotovostní příjem|Okamžitá platba|Úhrada|Platba převodem
      Prijatá platba|Zahraniční platba
    card_prefix: Platba kartou|Nákup:|Transakce platební kartou|Výběr z bankomatu:|POS nákup
    purpose: |
      Nájem|Mzda|Výplata|Faktura|Záloha|Pojištění|Splátka úvěru|Spoření|Dar|Členský příspěvek|Obědy|Vratka
      Úhrada faktúry|Elektřina|Kapesné
    reference: 2* VS<:| |>{#6-10} <KS:{#4}|SS {#4}|>|/VS{#8}/SS/KS{#4}|{ref}
    operation: |
      Poplatek za vedení účtu|Připsaný úrok|Daň z úroku|Výběr hotovosti|Vklad hotovosti|Převod mezi účty
      Poplatok za balík|Odměna za platby|Splátka jistiny|{transfer}
hu:
  inherits: continental
  weight: 0.7
  countries: HU
  faker: hu_HU
  language: hu
  rules:
    legal: 6* Kft.|3* Kft|3* Zrt.|Bt.|Nyrt.
    country_name: Magyarország|Hungary
    full_name: "{super}|3* {surname} {given}"
    street: "{street_name} <utca|u.|út|tér|krt.> {house}."
    transfer: Átutalás|Azonnali átutalás|Jóváírás|Csoportos beszedés|Állandó megbízás|Terhelés
    card_prefix: Vásárlás kártyával|Kártyatranzakció|Vásárlás
    purpose: Munkabér|Számla|Albérlet|Közös költség|Tagdíj|Előleg|Törlesztés|Ajándék|Biztosítási díj|Közlemény
    operation: |
      Számlavezetési díj|Kamat|Készpénzfelvétel|Tranzakciós illeték|Havi zárlati díj|Átvezetés|Jutalék|Befizetés
ro:
  inherits: continental
  weight: 0.8
  countries: RO MD
  faker: ro_RO
  language: ro
  rules:
    legal: 5* SRL|2* S.R.L.|2* SA|S.A.|PFA|Impex SRL
    company_name: 3* {super}|<SC|S.C.> {trading_name} {legal}
    full_name: "{super}|{surname} {given}<|-{given}| {given}>"
    street: <Str.|Strada|Bd.|Calea|Sos.> {street_name} <nr.|> {house} <bl. {@2} ap. {1..90}|>
    transfer: |
      Plata|Incasare|Transfer Beneficiar:|Incasare Ordonator:|Plata OP inter|Incasare instant|Ordin de plata
      Debitare directa
    card_prefix: "Cumparare POS|Plata la POS|Tranzactie comerciant|Cumparare POS Terminal:"
    purpose: |
      Chirie|Salariu|Contravaloare factura|CV fact|Avans|Intretinere|Imprumut|Cadou|Prestari servicii|Rata credit
      Dividende
    operation: |
      Comision administrare cont|Retragere numerar|Depunere numerar|Dobanda|Schimb valutar
      Transfer intre conturi proprii|Impozit pe dobanda|Rambursare credit
balkan:
  inherits: continental
  weight: 0.9
  countries: HR RS SI BA BG MK AL
  faker: hr_HR sl_SI bg_BG mk_MK
  language: sh
  rules:
    legal: 5* d.o.o.|2* DOO|2* d.d.|AD|EOOD|OOD|EAD|s.p.|j.d.o.o.|Shpk
    street: <Ulica|Ul.|Bulevar|Trg|Cesta> {street_name} <{house}|bb>
    transfer: Uplata|Isplata|Nalog za plaćanje|Priliv|Nakazilo|Trajni nalog|Prevod|Prenos
    card_prefix: Kupovina|POS kupovina|Plaćanje karticom|Nakup|Pokupka
    purpose: |
      Plaća|Zarada|Plaćanje po računu|Račun|Najamnina|Članarina|Pozajmica|Promet robe i usluga|Plačilo računa|Zaplata
      Naem|Po faktura|Avans
    operation: |
      Naknada za vođenje računa|Provizija|Kamata|Podizanje gotovine|Polog gotovine|Nadomestilo|Taksa obsluzhvane
      Poziv na broj {ref}
gr:
  inherits: continental
  weight: 0.6
  countries: GR CY
  faker: el_GR
  language: el
  rules:
    legal: 3* SA|2* AE|A.E.|EPE|IKE|OE|3* Ltd|Shipping Co Ltd|ABEE
    full_name: "{super}|{surname} {given}"
    street: <Leof.|Odos||> {street_name} {house}
    transfer: Emvasma|Metafora|Pliromi|Katathesi|Transfer|Incoming order
    card_prefix: Agora|POS Agora|Card purchase
    purpose: Enoikio|Misthodosia|Exoflisi timologiou|Koinochrista|Prokatavoli|{english_purpose}
    operation: Promitheia|Analipsi ATM|Tokoi|Exoda emvasmatos|{english_operation}
ru:
  inherits: continental
  weight: 2.2
  countries: RU UA BY KZ UZ AZ GE AM
  faker: ru_RU uk_UA uz_UZ az_AZ ka_GE hy_AM
  language: ru
  rules:
    legal: 4* LLC|2* OOO|2* JSC|PJSC|CJSC|OJSC|Ltd|LLP|AO
    patronymic: |
      <Aleksandr|Ivan|Petr|Viktor|Vladimir|Mikhail|Boris|Pavl|Oleg|Roman|Maksim><ovich|ovna>
      <Serge|Nikola|Andre|Alekse|Yur|Dmitri|Vasil|Evgen|Grigor|Valer><evich|evna>
    full_name: |
      2* {super}|2* {surname} {given} {patronymic}|{given} {patronymic} {surname}|{surname} {initial}.{initial}.
    company_name: |
      {super}
      2* <3* OOO|LLC|JSC|AO|PAO|ZAO|OAO|TOO|TOV|PJSC|Joint Stock Company|Limited Liability Company|FGUP|NPO|TD> <3* {core}|{trading_name}|\"{core}\"|{stem}{org_words:lower}|{towns}<neft|gaz|stroy|energo|khim|mash>>
    street: <ul.|ul|pr-t|prospekt|per.|vul.|shosse> {street_name}<a|skaya|> <d.|dom|> {house} <kv. {1..300}|of. {1..99}|korp. {1..5}|str. {1..9}|>
    address: 2* {super}|{postcode}<,|> {country?} <g.|g|> {town}<,|> {street}
    postcode: "{#6}"
    transfer: Perevod|Oplata|Platezh|Zachislenie|Perevod SBP|Perekaz|Transfer
    card_prefix: Pokupka|Oplata|Retail|Oplata tovarov i uslug
    purpose: |
      Oplata po schetu|Oplata po dogovoru|Za tovar|Za uslugi|Zarabotnaya plata|Arenda|Vozvrat zaima
      Predoplata za oborudovanie|Materialnaya pomoshch|Perevod sobstvennykh sredstv|NDS ne oblagaetsya|V t.ch. NDS 20%
      Za obuchenie|Chastnyi perevod|2* {trade_reason}
    operation: |
      Komissiya za obsluzhivanie|Snyatie nalichnykh|Popolnenie scheta|Vyplata protsentov|Konvertatsiya
      Pogashenie kredita|Perevod mezhdu schetami
    local: |
      2* {super}|<INN{#10}|INN {#12}|INN{#10}.KPP{#9}|IP>¶{payee}¶{address}
      <(VO{#5})|VO{#5}> {note} <N {ref} ot {date}|{paper}> {company?}
tr:
  inherits: continental
  weight: 1.4
  countries: TR
  faker: tr_TR
  language: tr
  rules:
    legal: |
      3* A.S.|A.Ş.|2* Ltd. Sti.|2* San. ve Tic. A.S.|San. Tic. Ltd. Şti.|Dis Ticaret Ltd Sti|Anonim Sirketi
      Sanayi ve Ticaret Limited Sirketi|Ith. Ihr. Ltd. Sti.
    country_name: Türkiye|Turkey
    street: "{street_name} <Mah.|Mahallesi|Mh> {street_name} <Cad.|Sok.|Bulvari|Sk> No:{house}"
    address: "{street} {town}</| >{town} {country?}|{super}"
    transfer: Havale|Gelen EFT|Giden EFT|FAST|Gelen Havale|Gönderen:|Alıcı:|Para transferi|Otomatik ödeme
    card_prefix: POS Alışveriş|Alışveriş|Sanal POS|Kart harcaması
    purpose: |
      Kira ödemesi|Maaş|Fatura ödemesi|Aidat|Borç|Mal bedeli|Cari hesap ödemesi|Avans|Harçlık|Taksit|İhracat bedeli
    operation: |
      Hesap işletim ücreti|BSMV|Para çekme|Para yatırma|Faiz tahakkuku|Kredi kartı ödemesi|Virman|Döviz alış
      EFT masrafı|Stopaj
