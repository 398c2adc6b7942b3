# The vocabulary of `wirescreen lists test`. It is separate from the matcher's, so that the test is not circular.
titles: [MR, MRS, DR, PROF, SHEIKH, GEN]
middle_names: [JAMES, MARIA, HASSAN, ANTONIO, LEE, KUMAR]
given_names: [POLINA, AMINA, ELENA, OMAR, CARMEN, DAVID]
places: [DUBAI, LONDON, HONG KONG, ISTANBUL, MOSCOW, PANAMA]
field_templates: ["{} USD ACCOUNT", "MESSRS {}", "ATTN {}", "483920 {}", "HOLLIS FREIGHT C/O {}"]
text_templates: ["INV 2291 /BNF/{}", "PAYMENT ON BEHALF OF {} REF 77120", "CONTRACT 14/B {} SECOND INSTALMENT"]
invisible_characters: "\u200b\u200c\u200d\u2060\u00ad"
patronymic_suffixes: [OVICH, EVICH, OVNA, EVNA]

# The spellings in a group are interchangeable.
legal_forms:
  - [LTD, LIMITED]
  - [CO LTD, COMPANY LIMITED]
  - [LLC, L.L.C., LIMITED LIABILITY COMPANY, OOO]
  - [INC, INCORPORATED]
  - [CORP, CORPORATION]
  - [CO, COMPANY]
  - [PLC, PUBLIC LIMITED COMPANY]
  - [PVT LTD, PRIVATE LIMITED]
  - [JSC, JOINT STOCK COMPANY, AO, AKTSIONERNOE OBSHCHESTVO]
  - [OJSC, OPEN JOINT STOCK COMPANY, OAO]
  - [CJSC, CLOSED JOINT STOCK COMPANY, ZAO]
  - [PJSC, PUBLIC JOINT STOCK COMPANY, PAO]
  - [SA, S.A., SOCIEDAD ANONIMA]
  - [SA DE CV, S.A. DE C.V.]
  - [SARL, S.A.R.L.]
  - [SRL, S.R.L.]
  - [LTDA, LIMITADA]
  - [GMBH, GESELLSCHAFT MIT BESCHRANKTER HAFTUNG]
  - [AG, AKTIENGESELLSCHAFT]
  - [BV, B.V.]
  - [FZE, FREE ZONE ESTABLISHMENT]

abbreviations: {INTERNATIONAL: INTL, TRADING: TRDG, MANUFACTURING: MFG, ENGINEERING: ENGG, INDUSTRIAL: IND, GROUP: GRP,
  MANAGEMENT: MGMT, NATIONAL: NATL, TECHNOLOGY: TECH, INVESTMENT: INV, SERVICES: SVCS, GENERAL: GEN, HOLDINGS: HLDGS,
  DEVELOPMENT: DEV, ASSOCIATION: ASSN, INSTITUTE: INST, BROTHERS: BROS}

# Regular expressions over a name in upper case, and their spellings in another romanisation.
transliterations: {SHCH: CHTCH, KH: CH, ZH: J, '(?<=[OE])V\b': FF, '\bYU': IOU, YA: IA, YE: IE, '(?<=\w\w)IY\b': II,
  KS: X, TS: TZ, '\bV': W, OU: U, EE: I, Q: K, '\bMUHAMMAD\b': MOHAMED, '\bAHMAD\b': AHMED, '\bAL-': EL-, 'EY\b': EI}

look_alikes: {A: А, B: В, C: С, E: Е, H: Н, I: І, K: К, M: М, O: О, P: Р, T: Т, X: Х}
digits: {A: "4", B: "8", E: "3", I: "1", L: "1", O: "0", S: "5", T: "7"}

# Regular expressions, tried in order.
cyrillic: {SHCH: Щ, ZH: Ж, KH: Х, TS: Ц, CH: Ч, SH: Ш, '[YI]U': Ю, YA: Я, YE: Е, YO: Ё, '(?<=[AEIOU])[YI](?![AEIOU])': Й,
  'Y\b': ИЙ, A: А, B: Б, C: К, D: Д, E: Е, F: Ф, G: Г, H: Г, I: И, J: ДЖ, K: К, L: Л, M: М, N: Н, O: О, P: П, Q: К, R: Р,
  S: С, T: Т, U: У, V: В, W: В, X: КС, Y: Ы, Z: З}
