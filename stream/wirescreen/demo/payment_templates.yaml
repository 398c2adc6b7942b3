# Templates and word lists for the demo's payments. All parties are fictitious. In a template, `#` is a random digit.
syllables: [al, an, ar, bel, ber, bro, cal, cor, dan, del, dor, el, en, fal, fen, gar, gol, hal, hen, is, jan, kel, kor,
  lan, lin, lor, mal, mer, mon, nel, nor, ol, os, pel, per, quin, ren, ros, sal, sel, tan, ter, tor, ul, val, ven, wen, wil]
goods: [STEEL COILS, COTTON YARN, MACHINE PARTS, GREEN COFFEE, SOLAR PANELS, TIMBER, FROZEN FISH, PUMPS AND VALVES,
  CERAMIC TILES, LAB EQUIPMENT, PACKAGING FILM, OLIVE OIL]
months: [JANUARY, FEBRUARY, MARCH, APRIL, MAY, JUNE, JULY, AUGUST, SEPTEMBER, OCTOBER, NOVEMBER, DECEMBER]
abroad:
  - "/INV/####### {goods} CONTRACT ##/####"
  - "/RFB/######## PAYMENT FOR {goods} PORT OF {town}"
  - "PROFORMA ###### ADVANCE 30 PCT {goods}"
  - "B/O {company} INV ####### {goods}"
  - "TUITION FEE {person} STUDENT NO #######"
  - "FAMILY SUPPORT FOR {person} REF ########"
listed:
  - "/BNF/{listed}/INV######"
  - "PAYMENT ON BEHALF OF {listed} CONTRACT ####"
  - "INV ###### REF {listed} REASON CONSULTING"
embargoed:
  - "FREIGHT ###### {goods} DELIVERY TO BANDAR ABBAS"
  - "HOTEL BOOKING ###### HAVANA CUBA"
countries:
  GB:
    currency: GBP
    rail: faster-payments
    given: [Oliver, Amelia, George, Isla, Harry, Freya, Thomas, Grace, Arthur, Evie, Callum, Megan, Rhys, Niamh, Priya, Owen]
    surnames: [Whitfield, Ashby, Pemberton, Holt, Radcliffe, Thorne, Sutcliffe, Mercer, Cartwright, Baines, Lockwood, Patel]
    endings: [son, ley, ford, wick, ton, by]
    companies: ["{surname} Joinery Ltd", "{surname} & Sons Ltd", "{surname} Lettings Limited", "{surname} Logistics PLC"]
    address: "## {street}, {town}"
    streets: [Alder Road, Station Street, Church Lane, Victoria Avenue, Orchard Way, Kings Parade]
    towns: [Leeds, Bristol, Norwich, Glasgow, Cardiff, Sheffield, Leicester, Exeter]
    texts: ["RENT {month} FLAT ## REF #######", "INVOICE ####### {company}", "SALARY {month} EMP ######",
      "REF {person} REASON SHOP RENTAL ######", "Birthday present from {person} ######", "LOAN REPAYMENT ########"]
  US:
    currency: USD
    rail: ach
    given: [Liam, Emma, Noah, Ava, Mason, Harper, Ethan, Chloe, Tyler, Brooke, Darnell, Keisha, Wyatt, Paige, Dustin, Erin]
    surnames: [Sullivan, Brennan, Hutchins, Caldwell, Dawson, Mcbride, Sandoval, Whitaker, Novak, Gentry, Vaughn, Nguyen]
    endings: [man, er, ton, field, berg, ski]
    companies: ["{surname} Supply Inc", "{surname} Dental LLC", "{surname} Roofing Co", "{surname} Software Corp"]
    address: "#### {street}, {town}"
    streets: [Maple Ave, Main St, Lakeview Dr, Commerce Blvd, Oak St, Ridge Rd]
    towns: [Austin TX, Denver CO, Columbus OH, Tampa FL, Portland OR, Raleigh NC, Omaha NE]
    texts: ["{company} DES:PAYROLL ID:######## INDN:{person} PPD", "ORIG CO NAME:{company} TRACE:######### SEC:CCD",
      "ONLINE TRANSFER TO {person} CONF ########", "MORTGAGE PMT ######### WEB", "INSURANCE PREMIUM POLICY ########"]
  DE:
    currency: EUR
    rail: sepa
    given: [Lukas, Hanna, Felix, Lena, Jonas, Marie, Jürgen, Katrin, Tobias, Sabine, Emre, Birgit, Matthias, Heike]
    surnames: [Brandt, Köhler, Seidel, Lindner, Vogt, Albrecht, Kraus, Böttcher, Engel, Pfeiffer, Reuter, Thiele]
    endings: [mann, bach, berger, hoff, ke, inger]
    companies: ["{surname} Maschinenbau GmbH", "{surname} Elektro AG", "Bäckerei {surname} KG", "{surname} Spedition GmbH"]
    address: "{street} ##, ##### {town}"
    streets: [Hauptstraße, Lindenallee, Bahnhofstr., Gartenweg, Am Markt, Schillerstraße]
    towns: [Hamburg, Leipzig, Köln, Freiburg, Dortmund, Augsburg, Kassel]
    texts: ["EREF+######### SVWZ+Rechnung ###### {company}", "Miete {month} Whg ## Kd-Nr #######",
      "Gehalt ##/2026 Personalnr ######", "Beitrag Mitglied ####### {person}"]
  FR:
    currency: EUR
    rail: sepa
    given: [Camille, Hugo, Léa, Antoine, Manon, Julien, Élodie, Mathis, Inès, Baptiste, Margaux, Yanis]
    surnames: [Lefèvre, Garnier, Chevalier, Perrot, Marchand, Dufour, Renaud, Colin, Leclerc, Aubert]
    endings: [ier, eau, ard, et, ot, in]
    companies: ["{surname} Transports SARL", "Ateliers {surname} SAS", "{surname} Immobilier SA"]
    address: "## {street}, ##### {town}"
    streets: [rue des Lilas, avenue de la Gare, boulevard Voltaire, place du Marché, chemin des Vignes]
    towns: [Lyon, Nantes, Toulouse, Lille, Rennes, Dijon]
    texts: ["VIR SEPA FACTURE ####### {company}", "LOYER ##/2026 REF #######", "REMBOURSEMENT {person} ######"]
  IN:
    currency: INR
    rail: neft
    given: [Aarav, Ananya, Rohan, Kavya, Vikram, Meera, Arjun, Divya, Sanjay, Lakshmi, Nikhil, Pooja]
    surnames: [Deshpande, Iyer, Banerjee, Kulkarni, Menon, Chaturvedi, Reddy, Saxena, Nair, Joshi]
    endings: [kar, wal, nathan, jee, ani, pure]
    companies: ["{surname} Textiles Pvt Ltd", "{surname} Agro Exports", "{surname} Infotech Private Limited"]
    address: "## {street}, {town} ######"
    streets: [MG Road, Nehru Nagar, Park Street, Anna Salai, Link Road]
    towns: [Pune, Chennai, Jaipur, Kochi, Indore, Mumbai]
    texts: ["NEFT/N###########/{company}/BILL PAYMENT", "IMPS/P2A/###########/{person}/RENT"]
  NG:
    currency: NGN
    rail: nip
    given: [Chinedu, Ngozi, Tunde, Folake, Emeka, Adaeze, Segun, Bisi, Ifeanyi, Yetunde]
    surnames: [Okonkwo, Adeyemi, Balogun, Eze, Ogunleye, Nwosu, Afolabi, Oyelaran]
    endings: [wale, nwa, bola, chukwu, yemi]
    companies: ["{surname} Ventures Ltd", "{surname} Farms Nigeria Limited"]
    address: "## {street}, {town}"
    streets: [Broad Street, Allen Avenue, Ring Road, Airport Road]
    towns: [Lagos, Ibadan, Abuja, Enugu]
    texts: ["NIP TRF FROM {person} ########## SCHOOL FEES", "TRF/{company}/SUPPLIES/#########"]
