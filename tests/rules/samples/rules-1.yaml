format: 1
gazetteers:
  goods:
    anywhere: [drone, night (vision|sight)]
    except: [drone photos]
rules:
  - id: dual-use
    reason: Goods that may need a licence
    when:
      terms: {gazetteers: goods, fields: text}
      amount: {min: 500, multiple_of: 100}
      not: {match: {min_score: 0.9, types: vessel}}
    action: review
    points: 30
behaviour:
  - id: structuring
    pattern: structuring
    within: 24h
    count: 3
    amounts:
      USD: {min: 9000, below: 10000}
