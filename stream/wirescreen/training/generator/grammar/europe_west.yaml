# Western Europe. Rules that many countries share are in world_statements.yaml.
gb:
  weight: 10
  countries: GB
  faker: en_GB en_IE
  rules:
    legal: 10* Ltd|5* Limited|Ltd.|2* PLC|LLP|UK Ltd|(UK) Ltd|& Co|& Sons|Group Ltd|0.3* CIC
    country_name: 2* United Kingdom|2* UK|England|0.4* Scotland|0.3* Wales|0.5* Great Britain
    postcode: "{^1-2}{1..29} {#1}{^2}"
    full_name: |
      5* {super}|2* {initials} {surname}|{surname} {initials}|{surname:abroad} {initials}|{initials} {surname:abroad}
      {full_name:abroad}
    shop_name: |
      10* {super}|The <{rare_words}|{emblem}|{surname}> <Arms|Inn|Tavern|Head|Hotel|Lodge|& Crown>
      {surname}s {org_words?}|{towns} {org_words}
    institution: |
      {super}
      {towns} <Borough Council|District Council|County Council|CC|MBC|BC|Building Society|NHS Trust|Primary School|Grammar School|RFC|FC|Students Union|Housing Assoc|Leisure Centre|Parish Council>
      <Univ of|Uni of|London Borough of|LB of|Friends of> {towns}
    type_code: |
      DD|D/D|SO|S/O|STO|FPI|FPO|BGC|BP|BAC|TFR|DEB|CPT|CHQ|DPC|POS|VIS|CR|DR|OBP|FT|BBP|DDR|CLP|BCC|ATM|C/L|OTR|CHP|)))
    card_prefix: |
      Card Payment to|Card Purchase|Contactless Payment|VIS|DEB|POS|Visa|Refund from|{#4} {dd}{mon:upper}{yy} <C|CD|>
      Cash withdrawal at|LINK ATM|Debit Card
    operation: |
      {english_operation}
      0.3* <Non-Sterling Transaction Fee|Non-GBP Purch Fee|Daily OD Fee|Arranged OD Usage|Unpaid Direct Debit|Unpaid Item Fee|Cash Machine Wdl|Counter Credit|Bank Giro Credit|Paid in at branch|Cheque paid in|Regular Saver|Cash ISA Subscription|Added Gross Int|Monthly Reward|Council Tax|Child Benefit|State Pension|Working Tax Credit|Returned DD|First Payment|Total Charges to {date}|CHAPS Fee|Pot transfer|Switching incentive|Direct Debit Payment - Thank you>
    local: |
      7* {party:cut18}
      3* {merchant:cut18}
      2* {party:cut18}<  | ><{dd}{mon:upper}{yy}|{ref}|CD {#4}>
      2* {brand} <{payment_words}|{abbreviation}|{payment_words:squeeze}|{town}>
      3* {type_code} {party:cut18} {note?}
      2* {party:pad18} {note:cut18} {type_code}
      2* {merchant:cut18} <ON {dd} {mon:upper} {type_code}|{store} {town}|CD {#4}|{town} [L <GB|GBR>]>
      2* <Direct Debit Payment to|Direct Debit to|Direct Debit|Bank Giro Credit Ref|Automated Credit|BACS Credit> {org:cut18} <Ref {ref}, Mandate No {#4}|{ref}|Ref: {ref}|>
      3* <Faster Payments Receipt Ref.{note:cut18} from|Bill Payment via Faster Payment to|Standing Order to|Received from|Transfer to|Bill Payment to|Giro from|FPS Credit|Payment from> {party} <Reference {note}|Ref: {note}|, Mandate No {#2}|>
      {party:cut18}< , |, | >{note:cut18}< , |, | ><Via Mobile - Pymt|Via Online - Pymt|FP {dd}/{mm}/{yy} {#2}, {@18}|{#18} {#6} 10 {dd}{mon:upper}{yy} {time}>
      Card Payment to {merchant:cut22},{amount} GBP, Rate 1.00/GBP on {date}
      2* {card_prefix} {merchant:cut18}< , | >{town:cut13} [L GB]
      0.7* <LNK|ATM|Cash> <{brand}|{town}|{street:cut14}|{bank} {town}> <CD {#4}|{dd}{mon:upper}{yy}|>
      0.5* {titles} [P {initials} {surname}] <&|+> {titles} [P {initials} {surname}]
      2* {operation}
ie:
  inherits: gb
  weight: 1.2
  countries: IE
  faker: en_IE ga_IE
  rules:
    legal: 4* Ltd|2* Limited|DAC|CLG|Teoranta|UC|Ireland Ltd
    postcode: "{^1}{#2} {@4}"
    local: |
      4* <VDP-|VDC-|VDA-|POS{dd}{mon:upper} |POSC{dd}{mon:upper} |POS >{merchant:cut16}
      3* <D/D|SEPA DD|*MOBI|*INET|365 Online|SO|CT> {party:cut18} <IE{#14}|SP|{note}|>
      {loose}
de:
  weight: 8
  countries: DE
  faker: de_DE de_AT
  language: de
  rules:
    legal: |
      12* GmbH|4* AG|3* GmbH & Co. KG|GmbH + Co. KG|KG|SE|e.V.|eG|GbR|OHG|UG (haftungsbeschränkt)|e.K.|0.5* mbH
      0.5* gGmbH|0.5* Aktiengesellschaft|Deutschland GmbH|0.3* a.G.
    country_name: 2* Deutschland|Germany
    and: und|u.|+|&
    full_name: 8* {super}|{surname}, {given}|0.3* {given} von {surname}|0.3* {given}-{given} {surname}
    trading_name: |
      3* {super}|2* {org_words} {surname}|0.5* {surname}-{org_words}|0.5* {org_words} <am|zum|an der> {rare_words}
      0.5* {towns}er {org_words}
    institution: |
      <Stadtwerke|Finanzamt|Stadt|Gemeinde|Stadtkasse|Landkreis|Universität|Klinikum|Amtsgericht|Landeshauptstadt|Bundeskasse|Jobcenter|Hochschule|IHK> {towns} <|||GmbH>
      0.4* <TSV|SV|FC|Förderverein|Turnverein|Musikverein|Tierschutzverein> {towns} <e.V.|>
    bank_name: |
      {super}
      <Sparkasse|Volksbank|Raiffeisenbank|Kreissparkasse|VR Bank|Stadtsparkasse|Sparda-Bank|Spk> {towns}< eG||-{towns}>
    street: |
      3* {street_name}<straße|str.|strasse|weg|platz|gasse|allee|ring> {house}|{street_name} {street_words} {house}
      0.5* <Am|An der|Im> {rare_words} {house}|0.3* Postfach {#4-6}
    address: "{continental_address}"
    postcode: 6* {#5}|D-{#5}
    month: Januar|Februar|März|April|Mai|Juni|Juli|August|September|Oktober|November|Dezember
    date: 3* {dd}.{mm}.{year}|{dd}.{mm}.{yy}
    transfer: |
      3* Überweisung|2* Gutschrift|2* Lastschrift|Dauerauftrag|SEPA-Überweisung|SEPA-Basislastschrift|Folgelastschrift
      Erstlastschrift|Online-Überweisung|Echtzeitüberweisung|Gutschr. Überweisung|Lohn/Gehalt|Lohn, Gehalt, Rente
      Zahlungseingang|Basislastschrift|Überweisungsgutschrift|Auslandszahlung|Rücklastschrift|SEPA-Firmenlastschrift
      Übertrag|Lastschrifteinzug|Einzugsermächtigung|Belastung
    link: an|von|von|für|Auftraggeber:|Empfänger:|zugunsten
    card_prefix: |
      Kartenzahlung|Kartenzahlung girocard|Debitk.{#1}|Kartenverfügung|Visa|EC|Bargeldauszahlung|Kartenumsatz
      Lastschrift aus Kartenzahlung|GA NR{#8}
    purpose: |
      3* Miete|3* Rechnung|2* Gehalt|Lohn|Nebenkosten|Abschlag Strom|Abschlag Gas|Beitrag|Mitgliedsbeitrag|Kfz-Steuer
      Kfz-Versicherung|Haftpflicht|Hausgeld|Kaution|Taschengeld|Unterhalt|Kindergeld|Rente|Spende|Erstattung
      Rückzahlung|Darlehen|Tilgung|Sparrate|Urlaub|Geburtstag|Geschenk|Reisekosten|Honorar|Grundsteuer|Umsatzsteuer
      Einkommensteuer|Rundfunkbeitrag|Ihre Bestellung|Vielen Dank für Ihren Einkauf|Mobilfunk|Festnetz|Anzahlung
      Restzahlung|Warenlieferung|Haushaltsgeld|Essensgeld|Semesterbeitrag|Auslagen|Wartung|Stellplatz
      Vermögenswirksame Leistungen|Privatentnahme|Rechnungsausgleich|Wir sagen Danke|Ratenzahlung|Verwendungszweck
      Testbuchung
    reference: |
      3* <Rechnungsnr.|Re-Nr.|RG|Kd-Nr.|Kundennummer|Vertragsnummer|Vertragskonto|Beleg|Mandatsref.|Az.|Kassenzeichen|Steuernr|Vers.-Nr.|Auftrag|Referenz> {ref} <vom {date}||>
      {ref}
    operation: |
      Abschluss|Entgeltabschluss|Rechnungsabschluss|Kontoführungsgebühr|Kontoführung|Sollzinsen|Habenzinsen
      Zinsen/Entgelte|Kapitalertragsteuer|Solidaritätszuschlag|Bareinzahlung|Barauszahlung|Geldautomat|Umbuchung|Storno
      Scheckeinreichung|Sammelüberweisung Anzahl {1..99}|Sammler|Kreditkartenabrechnung|Jahresentgelt Karte|Porto
      Saldo der Abschlussposten|Abrechnung siehe Anlage|Wertpapierkauf|Depotgebühr|Übertrag auf Tagesgeld
      Rückgabe mangels Deckung|Widerspruch durch Zahler|Konto erloschen|Buchungsposten|Auslandsentgelt|Dispozinsen
      Preis für Kontoauszug|Darlehensleistung|Interne Verrechnung|Ausgleich Kartenkonto|4* {transfer}
    sepa_tags: <EREF+{ref}|EREF+NOTPROVIDED|KREF+{ref}|> <MREF+{ref} CRED+DE{#2}ZZZ{#11}||> SVWZ+{note} {reference?} <ABWA+{payee}|ABWE+{payee}||||>
    local: |
      4* {transfer} {sepa_tags} <{bic} {iban}|{#8} {#10}|> {payee}
      2* {transfer?} {sepa_tags}
      {#3}?00{transfer}?10{#4}?20{note:cut27}?21{reference}?30{bic}?31{iban}?32{payee:cut27}<?34{#3}|>
      4* {transfer?} {payee} {note} {reference?}
      2* {transfer} {note} {reference?} {payee}
      {payee} {note} <End-to-End-Ref.:|EREF:> <{ref}|nicht angegeben> <Mandatsref: {ref} Gläubiger-ID: DE{#2}ZZZ{#11}|IBAN: {iban} BIC: {bic}|> {transfer?}
      <Auftraggeber|Empfänger|Zahlungsempfänger|Name>: {payee} <Buchungstext|Verwendungszweck|Kto/IBAN: {iban} Buchungstext>: {note} <Ref. {ref}|>
      2* {card_prefix?} {merchant}<//| {store}//|/{street}/>{town}/[L {alpha2}] {year}-{mm}-{dd}T{time} <Debitk.{#1} {year}-12|KFN {#1} VJ {#4}|Folgenr. {#2} Verfalld. {#4}|>
      {merchant} <sagt Danke|bedankt sich|Fil. {#3}|Filiale {#3}|Danke> {ref?} {town?}
      <PP.{#4}.PP|{#13}> . {merchant}, Ihr Einkauf bei {=merchant}
      {payee} {compound} <{compound}|{period}|{reference}|>
      {purpose} <{someone}|{street}|[P {surname}]|[P {given}]> {period?}
      2* {operation} {period?} {reference?}
at:
  inherits: de
  weight: 1
  countries: AT
  faker: de_AT
  rules:
    legal: 5* GmbH|Ges.m.b.H.|GesmbH|AG|KG|OG|e.U.
    country_name: Österreich|Austria
    postcode: 3* {#4}|A-{#4}
    local: |
      2* {super}
      {note} <FE|BG|OG|MC|VD>/{#9} {bic} {iban} {payee}
      <Bezahlung Karte|Bezahlung Bankomat|POS {amount} AT K{#1}> {day} {time} {merchant} {store?}<\\| >{town}<\\| >{#4}
      <Auftraggeber|Zahlungsempfänger>: {payee} <Zahlungsreferenz|Verwendungszweck>: {note} IBAN <Auftraggeber|Empfänger>: {iban}
ch:
  inherits: de
  weight: 2
  countries: CH
  faker: de_CH fr_CH
  rules:
    legal: 6* AG|4* GmbH|3* SA|Sàrl|Sagl|(Schweiz) AG|Genossenschaft|(Suisse) SA
    country_name: 2* Schweiz|Switzerland|Suisse|0.3* Svizzera
    postcode: 4* {#4}|CH-{#4}
    institution: <Steuerverwaltung|Gemeinde|Kanton|Stadt|Ausgleichskasse|Commune de|Etat de|Kantonsspital|Steueramt|Strassenverkehrsamt> {towns}
    transfer: |
      Gutschrift|Belastung|Vergütung|Zahlung|E-Banking Auftrag|Dauerauftrag|LSV|Giro Post|Giro Bank|Giro international
      eBill|QR-Rechnung|ESR|Einzahlung|Salärzahlung|Virement|Crédit|Ordre permanent|Sammelauftrag
    local: |
      3* {transfer} {iban?} <Absender:|Auftraggeber:|Zahlungsempfänger:|> {party} {street?} {postcode} {town} <Mitteilungen: {note}|Referenz: {#27}|Referenzen: NOTPROVIDED {ref}|>
      2* <Kauf/Dienstleistung|Kauf/Online Shopping|Bargeldbezug|Achat/Service|Warenbezug> <vom|du> {date} <Karten Nr.|Carte No> {pan} {merchant} {town} <[L {country_name}]|>
      2* TWINT <Geld senden an|Geld empfangen von|Kauf|Zahlung|Gutschrift|Belastung> {payee} <+417{#8}|{town}|{note}|>
      <Einkauf|Zahlung Debitkarte|Maestro|Debit Mastercard> {merchant} {store?} {town?} {date} {time?}
      {payee}<; |, >{street}<; |, >{postcode} {town}<; [L CH]|>
      <Preis für Kontoführung|Saldo Dienstleistungspreisabschluss|Verrechnungssteuer 35%|Zinsabschluss|Kontoübertrag|Bancomat Bezug|Paketpreis|Sammelgutschrift ESR Verarbeitung|Preis für Bareinzahlungen|Spesen> <{period}|{reference}|>
nl:
  weight: 5
  countries: NL
  faker: nl_NL nl_BE
  language: nl
  rules:
    legal: 7* B.V.|7* BV|2* N.V.|2* NV|V.O.F.|VOF|Nederland B.V.|Holding BV|0.3* U.A.|0.3* CV
    country_name: 2* Nederland|Netherlands|The Netherlands
    and: en|e/o|en/of|&
    surname: 4* {super}|<van|de|van der|van den|van de|vd|ter|ten|den> {super}
    full_name: |
      {super}|{initials} {surname}|0.2* {initial}.{initial}.{initial}. {surname}|0.2* {initials} {surname}-{surname}
      0.2* {surname} {initials}
    trading_name: 2* {super}|{org_words} <{surname}|De {rare_words}|{coined}>
    institution: |
      <Gemeente|Waterschap|Universiteit|Provincie|Hogeschool|Bibliotheek|Woningstichting> {towns}
      <Stichting|Stg|St.|Vereniging|VvE|Coöperatie|Stichting Derdengelden|Sportvereniging> {core}
    street: 5* {street_name}<straat|weg|laan|plein|gracht|kade|dijk|singel|str> {house}|Postbus {#2-5}
    postcode: "{#4}< |>{^2}"
    address: "{continental_address}"
    month: januari|februari|maart|april|mei|juni|juli|augustus|september|oktober|november|december
    date: "{dd}-{mm}-<{year}|{yy}>|0.3* {dd}.{mm}.{yy}"
    transfer: |
      SEPA Overboeking|SEPA Incasso algemeen doorlopend|SEPA iDEAL|iDEAL|Overschrijving|Incasso|Online bankieren
      Periodieke overboeking|Betaalverzoek|Bijschrijving|Afschrijving|Spoedoverboeking|Acceptgiro
      Doorlopende machtiging|Terugboeking|Europese incasso
    link: van|naar|aan|t.n.v.|inzake|voor
    card_prefix: Betaalautomaat|BEA|GEA|Pinbetaling|Geldautomaat|BEA, Betaalpas|BEA, Apple Pay|eCom, Betaalpas
    purpose: |
      3* Huur|3* Factuur|2* Salaris|Contributie|Premie|Zorgverzekering|Termijnbedrag|Maandbedrag|Voorschot|Declaratie
      Reiskosten|Boodschappen|Zakgeld|Sparen|Aflossing|Hypotheek|Lening|Teruggave|Kinderbijslag|Zorgtoeslag|Abonnement
      Bestelling|Donatie|Cadeau|Verjaardag|Etentje|Vakantiegeld|Borg|Servicekosten|Loonheffing|Omzetbelasting
      Wegenbelasting|Bedankt voor uw aankoop|Lidmaatschap|Eigen risico|Uitbetaling|Aanbetaling|Kinderopvang
      Gas en licht|Pensioen|Managementvergoeding|Zie specificatie
    reference: |
      3* <Factuurnr.|Factuurnummer|Kenmerk|Klantnr|Relatienummer|Polisnr|Betalingskenmerk|Ordernummer|Debiteurnr|Lidnummer|Contractnr|Fact.> {ref}
      {ref}
    operation: |
      Kosten betaalrekening|Kosten zakelijk betalingsverkeer|Rente|Debetrente|Rentebijschrijving|Naar spaarrekening
      Van spaarrekening|Eigen rekening|Storting|Geldopname|Kosten betaalpas|Pakketkosten|Stornering|Onvoldoende saldo
      Afsluiting rekening|Provisie|Transactiekosten|Saldo aanvulling|Incasso creditcard|Totaal {1..99} opdrachten
      Correctie|Koersopslag|Afronding|Rekeningnummer onjuist|Bankkosten|2* {transfer}
    local: |
      3* /TRTP/{transfer}/<CSID/NL{#2}ZZZ{#12}/|>IBAN/{iban}/BIC/{bic}/NAME/{party}/<MARF/{ref}/|>REMI/{note}/EREF/<NOTPROVIDED|{ref}>
      2* </EREF/{ref}/|></MARF/{ref}//CSID/NL{#2}ZZZ{#12}/||>/CNTP/{iban}/{bic}/{party}/{town?}//REMI/<USTD//{note}|STRD/CUR/{#16}>/
      </EREF/{ref}|/MARF/{ref}|>/<BENM|ORDP>//NAME/{party}/<ADDR/{address}/|>REMI/{note}</ISDT/{year}-{mm}-{dd}|>
      2* {transfer} <IBAN: {iban} BIC: {bic}|Incassant: NL{#2}ZZZ{#12}> Naam: {party} <Machtiging: {ref}|> Omschrijving: {note} <Kenmerk: {ref}|>
      Naam: {party} Omschrijving: {note} IBAN: {iban} <Valutadatum: {date}|>
      2* {card_prefix} <NR:{@6} {date}/{time} {merchant:cut22} {town},PAS{#3}|{merchant},PAS{#3} NR:{@6}, {date}/{time} {town}>
      {merchant:cut22}< |\>| \\>{town} <[L NLD]|> <Pasvolgnr: {#3} {date} {time} Transactie: {@6} Term: {@6}|{date} {time} pas {#3}|>
      3* <{account}|{#2}.{#2}.{#2}.{#3}|{iban} {bic}> {party} <{address}|{town}||> {note} {reference?}
      0.5* {merchant} via [O <Mollie|Adyen|Buckaroo|MultiSafepay|Stichting Mollie Payments|Worldline>] {ref?}
      3* <{operation}|{purpose}> {period?} {reference?}
be:
  inherits: nl
  weight: 1.3
  countries: BE
  faker: nl_BE fr_BE
  rules:
    legal: 3* NV|3* BVBA|2* BV|2* SA|2* SPRL|SRL|VZW|ASBL|CVBA|SCRL
    country_name: België|Belgique|Belgium
    postcode: "{#4}"
    communication: +++{#3}/{#4}/{#5}+++|***{#3}/{#4}/{#5}***|2* {note}
    local: |
      3* <Europese overschrijving|Overschrijving naar|Instantoverschrijving van|Storting van|Europese domiciliëring Schuldeiser:|Doorlopende opdracht naar> {iban?} {party} {address?} <Mededeling:|> {communication}
      3* <Virement européen|Virement en faveur de|Versement de|Domiciliation européenne|Ordre permanent vers|Virement instantané de> {iban?} {party} {address?} <Communication:|> {communication}
      2* <Betaling via Bancontact|Aankoop Maestro|Paiement par carte de débit|Achat Bancontact|Betaling met debetkaart nummer {pan}> <{date} om {time} uur|{day} - {time} -|> {merchant} {postcode?} {town} {code?}
      {communication}
fr:
  weight: 6
  countries: FR
  faker: fr_FR fr_BE
  language: fr
  rules:
    legal: 5* SAS|5* SARL|4* SA|S.A.|S.A.S.|S.A.R.L.|EURL|SASU|SNC|et Fils|et Cie|France SAS|SCOP
    and: et|ou|&
    full_name: 4* {super}|2* {surname:upper} {given}|0.4* {given}-{given} {surname}|0.4* {given} <de|Le|du> {surname}
    company_name: |
      4* {super}|<SARL|SAS|SCI|EURL|Ets|Sté|Société|Groupe|Cabinet|GAEC|SELARL|SCP|Compagnie> {core} {org_words?}
    trading_name: |
      {super}|2* {org_words} <{core}|{surname}|du {rare_words}|de la {rare_words}|des {rare_words}|de {towns}>
      0.7* <Le|La|Les|Au|Chez|Le Petit|Aux> <{rare_words}|{given}>
    institution: |
      <Mairie de|Ville de|Université de|Trésorerie|CAF de|CPAM|CHU de|Commune de|SIP|Lycée|Centre Hospitalier de> {towns}
      0.5* <Association|Asso|Fondation|Mutuelle|Syndic|Amicale> {core}
    street: |
      6* {house}<|,> {street_words} <de la |du |des |de ||>{street_name}|<BP|CS> {#3-5}
      0.5* <ZI|ZA|ZAC|Lieu-dit> {street_name}
    address: 4* {continental_address}|{street}¶{postcode} {town} Cedex <{#2}|>
    postcode: "{#5}"
    month: janvier|février|mars|avril|mai|juin|juillet|août|septembre|octobre|novembre|décembre
    day: "{dd}/{mm}|{dd}{mm}{yy}|0.5* {dd}.{mm}|0.5* {dd}/{mm}/{yy}"
    transfer: |
      3* VIR SEPA|2* VIR|2* Virement|3* PRLV SEPA|Prélèvement|VIR INST|VIR SEPA reçu|VIR SEPA émis|Virement permanent
      Prélèvement européen|VIRT|PRELEVT|Virement instantané|VIR Europeen emis|Télérèglement|TIP|VRST|Avoir
    link: "de|de|à|vers|pour|en faveur de|DE:|POUR:"
    card_prefix: |
      3* CB|3* Carte|Paiement CB|Paiement par carte|Achat CB|Facture carte du|Carte X{#4}|Paiement PSC|Retrait DAB
      Remboursement CB|CB*{#4}
    purpose: |
      3* Loyer|3* Facture|2* Salaire|Remboursement|Cotisation|Abonnement|Assurance habitation|Assurance auto|Mutuelle
      Echéance|Acompte|Solde facture|Honoraires|Note de frais|Charges|Pension alimentaire|Cadeau|Anniversaire|Vacances
      Courses|Cantine|Crèche|Impôt sur le revenu|Taxe foncière|TVA|Epargne|Argent de poche|Don|Commande|Règlement
      Prestations|Allocations|Retraite|Caution|Travaux|Electricité|Frais de scolarité|Achat de marchandises
      Aide familiale|Merci|Participation|Apport compte courant
    reference: 3* <Réf|REF:|Facture No|Fact|No|Contrat|Client|RUM|Mandat|Dossier|ICS> {ref}|{ref}
    operation: |
      Frais de tenue de compte|Cotisation carte|Commission d'intervention|Remise de chèque|Remise chèques No {#7}
      Chèque No {#7}|CHQ. {#7}|Retrait DAB|Versement espèces|Intérêts créditeurs|Intérêts débiteurs|Agios|Echéance prêt
      Arrêté de compte|Frais bancaires|Virement interne|Vers Livret A|Prélèvements sociaux|Rejet prélèvement
      Frais paiement hors zone euro|Relevé différé carte|Remise CB|Commission de change|Régularisation
      Impayé provision insuffisante|Abonnement banque à distance|Droits de garde|Cotis. offre groupée|Dépôt
      Lettre d'information|Effet domicilié|Annulation frais|Assurance moyens de paiement|{transfer}
    local: |
      6* {transfer} {party} <{note}|{reference}||>
      {transfer} <de|> <M|M.|MME|M OU MME|MR|MLLE> {person} {note?}
      5* {card_prefix} <{day} {merchant:cut22}|{merchant:cut16} {day}|{day} {merchant:cut16} {town}|{day} {town} {merchant:cut16}|{merchant} {town} {day}> <Carte {pan}|{amount} EUR|||>
      2* {transfer} {ref?} <DE|POUR>: {party} <ID: FR{#2}ZZZ{#6}|> MOTIF: {note} <REF: {ref}|>
      {transfer} /<DE|FRM|BEN> {party} /MOTIF {note} /REF {ref}
      PRLV SEPA {org} ECH/{#6} ID EMETTEUR/FR{#2}ZZZ{#6} MDT/{ref} REF/{ref} LIB/{note}
      0.5* /<NPY|NBE>/{party}/<LCC|LIB>/{note}/RCN/{ref}
      0.5* Retrait DAB {day} {time?} {bank?} {town}
      3* {operation} <{reference}|{period}||>
it:
  weight: 3
  countries: IT
  faker: it_IT
  language: it
  rules:
    legal: 5* SRL|4* S.r.l.|3* SPA|3* S.p.A.|SNC|S.a.s.|SRLS|Soc. Coop.|Italia SpA|& C. SNC|0.5* di {surname} {given}
    country_name: 2* Italia|Italy
    and: e|&
    full_name: "{super}|{surname} {given}|0.2* <De|Di|Della|La|Lo> {surname} {given}"
    trading_name: |
      {super}|2* {org_words} <{core}|{surname}|da {given}|del {rare_words}|San {given}>
      0.3* <F.lli|Fratelli|Gruppo> {surname}
    institution: |
      <Comune di|Università di|Provincia di|ASL|Politecnico di|Camera di Commercio di> {towns}
      <Condominio|Associazione|Fondazione|ASD|Istituto|Consorzio> {core}
    street: "{street_words} {street_name}<,|> {house}"
    address: 2* {continental_address}|{street}¶{postcode} {town} <[L {^2}]|([L {^2}])>
    postcode: "{#5}"
    month: gennaio|febbraio|marzo|aprile|maggio|giugno|luglio|agosto|settembre|ottobre|novembre|dicembre
    transfer: |
      3* Bonifico|Bonifico SEPA|Bonifico istantaneo|Bonifico a vostro favore|Disposizione di bonifico|Addebito SDD
      Addebito diretto|Accredito|Vostra disposizione|Bonif.|Pagamento|Giroconto|Bonifico estero|SDD Core|Pagamento MAV
      Bollettino
    link: da|a|a favore di|disposto da|Ord:|Ben:|o/c|per|Mitt.
    card_prefix: |
      Pagamento POS|Pagamento carta|Pagobancomat|Acquisto presso|Pag. POS|Operazione carta {#8} del|Prelievo Bancomat
      Pagamento tramite POS
    purpose: |
      3* Affitto|3* Saldo fattura|2* Stipendio|Emolumenti|Canone di locazione|Rimborso spese|Acconto|Rata mutuo
      Quota associativa|Spese condominiali|Bolletta luce|Bolletta gas|Pensione|Regalo|Donazione|Retta scolastica
      Polizza|Ordine|Fornitura merce|Compenso|Mantenimento|Caparra|Ricarica|Prestito|Parcella|Ristrutturazione
      Iscrizione corso
    reference: 3* <Fatt. n.|Fattura|FT|CRO|TRN|Rif.|Mandato|Cod. cliente|Nr.> {ref} <del {date}|>|{ref}
    operation: |
      Imposta di bollo|Canone mensile conto|Commissioni bonifico|Competenze di chiusura|Interessi creditori
      Prelievo contanti|Versamento contanti|Versamento assegni|Delega F24|Pagamento deleghe|Spese tenuta conto
      Ricarica carta prepagata|Addebito carta di credito|Storno|Ritenuta fiscale|Rata finanziamento|Effetti ritirati
      Ricarica telefonica|Saldo iniziale|Commissioni e spese|Cedole e dividendi|{transfer}
    local: |
      5* {transfer} {link} {party} <Causale:|per|Caus:|-|Note:|> {note} {reference?}
      {transfer} <Ordinante|Beneficiario|Creditore>: {party} <Causale|Descrizione>: {note}
      3* {card_prefix} <del {date} ore {time}|{date}|> <presso|c/o||> {merchant} {place?} <Carta {pan}|>
      {transfer} {org} <mandato|Cod. mandato> {ref} {reference?}
      2* {operation} {reference?}
es:
  weight: 3.5
  countries: ES
  faker: es_ES es_CA
  language: es
  rules:
    legal: 5* S.L.|5* SL|4* S.A.|4* SA|S.L.U.|SLU|S.A.U.|C.B.|S. Coop.|España SA|e Hijos SL
    country_name: 2* España|Spain
    and: y|&
    full_name: |
      2* {super}|3* {given} {surname} {surname}|{surname} {surname}<,|> {given}|{given} {given} {surname} {surname}
      0.4* {given} <de la|del|de> {surname} {surname}|0.2* Maria <del|de los> {given} {surname}
    trading_name: |
      {super}|2* {org_words} <{core}|{surname}|El {rare_words}|La {rare_words}|San {given}|del {rare_words}|de {towns}>
      0.4* {org_words} y {org_words} {core}|0.4* <Grupo|Hermanos|Casa|Hnos> {surname}
    institution: |
      <Ayuntamiento de|Universidad de|Municipalidad de|Diputación de|Ayto.|Aguas de|Colegio> {towns}
      <Fundación|Asociación|Cooperativa|Club Deportivo|Instituto|Comunidad de Propietarios> {core}
    bank_name: 3* {super}|<Banco|Banco de|Caja|Caja Rural de> <{towns}|{core}> {legal?}
    street: "{street_words} <de |de la |||>{street_name}<,|| No.> {house} <{1..9}o {^1}|Piso {1..9}|Local {1..30}|||>"
    address: "{continental_address}"
    month: enero|febrero|marzo|abril|mayo|junio|julio|agosto|septiembre|octubre|noviembre|diciembre
    transfer: |
      3* Transferencia|Transferencia recibida|Transferencia emitida|Transf.|Transferencia inmediata|Traspaso|2* Recibo
      Adeudo|Adeudo directo SEPA|2* Bizum|Abono|Pago|Ingreso|Orden de pago|Cargo|Devolución
    link: "de|de|a|a favor de|para|por orden de|Ordenante:|Beneficiario:"
    card_prefix: |
      2* Compra|Compra en|Compra tarj. {pan}|Pago en|Pago movil en|Compra Internet en|Tarjeta
      Transaccion contactless en|Devolucion compra|Reintegro cajero
    purpose: |
      3* Alquiler|3* Pago factura|2* Nómina|Sueldo|Cuota|Comunidad|Préstamo|Hipoteca|Seguro hogar|Seguro coche|Luz|Agua
      Regalo|Cumpleaños|Cena|Comida|Viaje|Ahorro|Ayuda familiar|Honorarios|Servicios profesionales|Anticipo
      Pago a proveedores|Matrícula|Colegio|Pensión|Gastos|Reembolso|Compra de mercancía|Fianza|Impuestos|Pedido
      Mensualidad|Arriendo|Renta|Varios|Liquidación|Importación de repuestos|Gracias|Mantenimiento|Sin concepto
    reference: 3* <Factura|Fra.|Fact. No|Ref.|Referencia|No recibo|Ref. mandato|Contrato|Póliza|Folio|NIF> {ref}|{ref}
    operation: |
      Comisión de mantenimiento|Comisión por transferencia|Liquidación de intereses|Intereses acreedores|Retención
      Ingreso en efectivo|Retirada de efectivo|Disposición cajero|Cuota tarjeta|Liquidación tarjeta de crédito
      Amortización préstamo|Traspaso entre cuentas|Gastos de correo|Remesa de recibos|Pago de impuestos
      Seguros sociales|Ingreso de cheque|Anulación|Saldo anterior|IVA sobre comisión|Su pago gracias
      Depósito en efectivo|Cargo por descubierto|Cambio de divisa|Abono de intereses|Cheque pagado|{transfer}
    local: |
      5* {transfer} {link} {party}<, Concepto:| Concepto| -|,|> {note}
      2* {transfer} {org} <No Recibo {#4} {#4} {#3} Ref. Mandato {ref}|{note}|>
      3* {card_prefix} {merchant}<, | |-|\\>{place} <, Tarjeta {pan} , Comision 0,00|{date}||>
      {purpose} {party} {period?}
      2* {operation} {reference?}
pt:
  weight: 1.3
  countries: PT
  faker: pt_PT
  language: pt
  rules:
    legal: 5* Lda|Lda.|3* S.A.|2* SA|Unipessoal Lda|SGPS SA|e Filhos Lda
    and: e|&
    full_name: |
      {super}|{given} {given?} <da|de|dos|do||> {surname} {surname?}|{given} {surname} <da|de|dos|> {surname}
      0.3* {given} {initial} {initial} {surname}
    trading_name: |
      {super}|2* {org_words} <{core}|{surname}|do {given}|da {rare_words}|São {given}>
      0.5* {core} {org_words} e {org_words}
    institution: |
      <Município de|Câmara Municipal de|Universidade de|Prefeitura de|Águas de> {towns}
      <Associação|Condomínio|Fundação|Instituto|Igreja> {core}
    street: "{street_words} <da |do |de ||>{street_name}<,|> {house}"
    address: "{continental_address}"
    postcode: "{#4}-{#3}"
    month: janeiro|fevereiro|março|abril|maio|junho|julho|agosto|setembro|outubro|novembro|dezembro
    transfer: |
      TRF|Transferência|TRF SEPA+|TRF MB WAY|TRF. Imediata|Débito direto|DD|Pagamento|Pag. Serv.|Cobrança|Trf cred
    link: de|para|P/|p/o|a favor de
    card_prefix: Compra|Compra {#4}|Compras C.Deb|Pagamento|LEV ATM|Compra com cartão|Compra no débito
    purpose: |
      Renda|Aluguel|Salário|Ordenado|Vencimento|Fatura|Mensalidade|Condomínio|Prestação|Seguro|Reembolso|Empréstimo
      Poupança|Presente|Almoço|Jantar|Conta de luz|Água|Propinas|Honorários|Serviços prestados|Pagamento de fornecedor
      Adiantamento|Pensão|Férias|Despesas|Nota fiscal|Parcela
    operation: |
      Comissão de manutenção de conta|Imposto do selo|Levantamento|Depósito em numerário|Juros credores
      Anuidade do cartão|Pagamento de serviços|Pagamento ao Estado|Carregamento|Estorno
      Constituição de depósito a prazo|Despesas de conta|Cobrança de prestação|{transfer}
    local: |
      4* {transfer} {link?} {party:cut30} {note?}
      3* {card_prefix} {merchant:cut22} <{postcode}|> {town?} <Contactless|{ref}|>
      {operation} {reference?}
