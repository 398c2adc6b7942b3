# Column headings that need no mapping. Letter case, spaces and punctuation do not count.
# Where two columns claim one field, the heading that comes first here wins, and the other is scanned as free text.
payment:
  id: [transaction id, txn id, tx id, trx id, payment id, transfer id, transaction number, transaction reference,
       transaction ref, end to end id, uetr]
  time: [date, datetime, timestamp, transaction date, txn date, transaction time, payment date, booking date,
         posting date, posted date, created, created at, value date, execution date, settlement date, datum,
         buchungstag, buchungsdatum, fecha]
  amount: [amt, transaction amount, txn amount, payment amount, transfer amount, instructed amount, betrag, bedrag,
           montant, importe, importo]
  currency: [ccy, cur, curr, currency code, währung, waehrung, devise, moneda, divisa]
  rail: [payment rail, scheme, network, payment method]
  text: [description, memo, narrative, narration, details, payment details, transaction details, remittance,
         remittance information, remittance info, remittance text, purpose, message, note, notes, remarks, comment,
         comments, particulars, reference, payment reference, wire text, verwendungszweck, omschrijving, libellé,
         concepto, causale]
  # An export that names one party names the other side. It is screened as the creditor.
  creditor.name: [name, full name]

# A party's heading is one of these words, alone (its name) or before one of the parts.
parties:
  debtor: [payer, sender, originator, remitter, ordering customer, ordering party, from, auftraggeber, ordenante]
  creditor: [payee, beneficiary, benef, receiver, recipient, to, counterparty, merchant, empfänger, begünstigter,
             bénéficiaire, beneficiario]
  ultimate_debtor: [ultimate payer, ultimate originator]
  ultimate_creditor: [ultimate payee, ultimate beneficiary]
  debtor_agent: [debtor bank, payer bank, sender bank, sending bank, originator bank, originating bank, ordering bank,
                 ordering institution]
  creditor_agent: [creditor bank, payee bank, beneficiary bank, receiver bank, receiving bank, recipient bank,
                   counterparty bank]
  intermediaries.0: [intermediary, intermediary bank, correspondent, correspondent bank]

parts:
  name: ["", full name]
  account: [iban, acct, account number, account no, account id]
  bic: [swift, swift code, swift bic, bic code]
  address: [addr, address 1, address line 1, street, address 2, address line 2, city, town, state, postcode, zip]
  country: [country code]
  birth_date: [dob, date of birth]
  identifiers: [identifier, passport, lei, tax id]

# Joined into the party's name, in this order. These hold in JSON too.
name_parts: [first name, given name, middle name, last name, family name, surname]

# Neighbouring values whose keys end in these, or in the words above, are scanned together even where they fit no field.
other_name_parts: [name, nm, first, middle, last, given, family, forename, patronymic, fname, lname, frst nm, gvn nm,
                   mddl nm, last nm, srnm, vorname, nachname, prénom, prenom, nom, nombre, apellido, apellidos,
                   voornaam, achternaam, nome, cognome, names, given names, first names,
                   middle names, last names, family names, forenames, surnames, other names, second name,
                   maiden name, familienname, prénoms, prenoms, nombres, sobrenome, imię, imie, nazwisko]

# Keys that only wrap a value with its type, as in {"first_name": {"string": "Ines"}}, in lower case.
value_wrappers: [string, str, s, value, val, v, stringvalue, string_value, $string, $value, "@value", $, $t, _, text,
                 _text, "#text", content, data, some, new, "0"]
