# The gazetteers that every rule file can name. `(a|b|)` reads as a, b or nothing.
# Letter case, accents and punctuation do not count.
format: 1
gazetteers:
  placeholders:
    anywhere:
      - (one|1) of (our|your|the bank s|the banks) (good |valued |best |esteemed |corporate |private |)(customer|client|cust|customers|clients|costumers|custs|account holders)
      - oneofour(customers|clients)
      - (a|our) (valued|good|esteemed) (customer|client)
      - (a |one |)(customer|client) of (ours|the bank|our bank)
      - (name|originator|sender|remitter|payer|customer|client) (withheld|undisclosed|not disclosed|not provided|not available|not given|unknown|on file)
      - (undisclosed|unnamed|unknown|anonymous|confidential) (customer|client|principal|party|sender|originator|remitter|payer|donor)
      - (einer|eines|einem) unserer Kunden
      - (un|l un) de nos clients
      - (uno|una) de nuestros clientes
      - uno dei nostri clienti
      - um (de|dos) nossos clientes
      - een van onze (klanten|clienten|relaties)
      - jeden z naszych klientów
      - один из наших клиентов
    whole:
      - (by order of |order of |on behalf of |b o |)(a |an |our |the |my |)(bank |private |walk in |cash |)(customer|client|account holder)
      - (customer|client) (no|nr|number|id|request|order|transfer)
      - (the |our |)(ordering customer|ordering party|originator|remitter|sender|payer|debtor|principal)
      - (our|various) (customers|clients)
      - (anonymous|anon|undisclosed|confidential|withheld|a friend|third party|a third party|mr x|mrs x|ourselves|our selves|selves)
      - (ein |unser |)(Kunde|Auftraggeber)
      - (un|notre|nuestro|nostro|un nostro|nosso|um) (client|cliente)
      - (cliente|klant|klient|anonym|anonyme|anonimo|клиент)

  # What feeds write in an empty field. In an optional one, that hides nobody.
  blanks:
    letterless: true
    whole:
      - (unknown|no name|no name given|noname|nn|n a|none|null|nil|blank|tba|tbc|tbd|to be advised|to be confirmed)
      - (x|xx|xxx)(|xxx|xxxxxx|xxxxxxxxx)
      - not( |)(provided|available|applicable|known|given|disclosed|specified)
      - (self|same|as above|same as above|see above|see below)
      - (unbekannt|inconnu|desconocido|sconosciuto|desconhecido|onbekend)

  concealment:
    anywhere:
      - (do not|donot|don t|dont|never|not to|must not|should not) (mention|disclose|reveal)
      - (do not|don t|dont|never) (name|show|state|quote|include|indicate|reference|refer to|identify|list|put|write|use)
        (the |our |my |any |their |)(name|names|beneficiary|originator|sender|remitter|ordering|client|customer name|bank
        name|company name|vessel|country|origin|destination|final beneficiary|ultimate|end user|real name)
      - (omit|omitting|hide|conceal|strip|remove|delete|withhold|suppress|leave out|leave off)
        (the |our |any |all |their |)(beneficiary name|beneficiary details|sender name|sender details|originator|remitter|ordering
        customer|client name|customer name|bank name|vessel name|country of origin|reference to|references to|mention of|real
        name|real beneficiary|true beneficiary|ultimate beneficiary)
      - (omit|hide|conceal|withhold|leave out) (the |our |my |their |)(name|names|beneficiary|sender|origin|destination|identity)
      - (remove|delete|strip) our name
      - leave (the |our |my |)(name|sender|originator|beneficiary) (blank|out|off)
      - (without|avoid) (mentioning|naming|disclosing|revealing|any mention of|mention of)
      - without (quoting|showing|stating|indicating) (the |our |my |)(name|names|beneficiary|originator|sender|origin)
      - (no mention of|make no reference to|without any reference to|no names please)
      - (no|without) reference to (the |our |)(name|bank|beneficiary|originator|sender|origin|country|vessel|destination)
      - (not to|must not|should not) be (mentioned|named|disclosed|revealed)
      - (name|beneficiary|originator|sender) (must not appear|should not appear|not to appear|not to be shown|to be withheld|to be omitted)
      - keep (my |our |the |his |her |their |)(name|names|sender|beneficiary) (off|out|hidden|secret|confidential|anonymous)
      - (avoid|bypass|evade|circumvent) (the |us |)(ofac|sanctions|sanction|embargo|filter|filters|screening|reporting)
      - avoid (us|u s|american) (banks|bank|correspondents|correspondent|clearing)
      - (do not|don t|dont) (route|send|clear|pay) (via|through|thru) (the |a |any |)(us|u s|usa|new york|ny)
      - (stay|keep|keep it) (under|below) (the |)reporting (limit|threshold)
      - care sanctioned country
      - (b o|by order of|on behalf of|order of) (one of our customers|one of our clients|an undisclosed)
      - (nicht|nie) (erwähnen|erwaehnen|nennen|offenlegen)
      - (Name|Namen|Absender|Auftraggeber|Empfänger) (nicht angeben|weglassen|verbergen)
      - ohne (Namensnennung|Nennung)
      - (ne pas|sans) (mentionner|divulguer|nommer|citer le nom|indiquer le nom|faire apparaître)
      - (no|sin) (mencionar|mencione|mencionen|revelar|revele|indicar el nombre|poner el nombre)
      - (ocultar|omitir) (el|o) (nombre|nome|beneficiario|ordenante|remitente)
      - (non|senza) (menzionare|rivelare|citare|nominare|indicare il nome)
      - (não|sem) (mencionar|mencione|divulgar|revelar)
      - (naam niet|niet) (vermelden|noemen)
      - не (упоминать|упоминайте|указывать|указывайте|раскрывать)
    except:
      - (do not|don t|dont) (mention|reveal) (it|the surprise|the ending)
      - not to mention
      - (do not|don t|dont|never) (disclose|reveal) (your |this |the |)(pin|otp|password|code|card details)

  vague:
    whole:
      - (payment |payment for |for |)(services|service|goods|consulting|consultancy|expenses|business|commission|fees)
      - (consulting|consultancy|advisory|management|marketing|professional|general|various) (fee|fees|services|expenses)
      - (payment |)(as per|per|as) (agreement|agreed|contract|discussed|instructed|instructions|request|invoice)
      - (payment|transfer|funds|fund transfer|funds transfer|transfer of funds|wire|wire transfer|settlement|remittance)
      - (misc|miscellaneous|other|others|various|general|personal|private|none|n a|services rendered|goods and services)
      - (Zahlung|Überweisung|Dienstleistung|Beratung|Sonstiges|wie vereinbart|paiement|virement|divers|prestations)
      - (pago|transferencia|servicios|varios|pagamento|bonifico|servizi|serviços|betaling|diensten|оплата|перевод)
