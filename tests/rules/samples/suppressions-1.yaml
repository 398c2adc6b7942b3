format: 1
suppressions:
- counterparty: Mahan Air
  list: ofac-sdn
  entry: '12927'
  entry_version: v1
  author: analyst
  reason: A test flight of the suppressions
  expires: 2027-06-30
