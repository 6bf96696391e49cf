- term: open addressing          # a term that is named here is wanted, even if no model found it
  definition: Keeping every key in the array itself.
- term: bucket
  reject: true
  document: hashing.md           # only there
- term: load factor
  label: fill ratio
- term: hash collision
  same_as: collision
- term: linear probing
  parent: collision
