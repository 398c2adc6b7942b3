format: 1
groups:
  closed:
    as_of: 2027-01-01
    territories: [BY, atlantis]
places:
  atlantis:
    names: [Atlantis, Poseidonia]
