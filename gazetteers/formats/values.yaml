# Currencies whose minor unit is not a hundredth, by their number of decimals: in ISO 4217, or the satoshi and the wei.
minor_digits:
  0: BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX UYI VND VUV XAF XOF XPF
  3: BHD IQD JOD KWD LYD OMR TND
  4: CLF UYW
  8: BTC
  18: ETH

# The endings of street names that are written as one word. Such a word in an address is not part of the party's name.
street_suffixes: [strasse, straße, str, gasse, platz, allee, weg, damm, ufer, straat, laan, gracht, plein, kade, gatan,
                  vägen, gade, vej, veien, katu]
