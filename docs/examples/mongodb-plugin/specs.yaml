kind: instance
id: shop
host: 127.0.0.1:3306
user: root
---
kind: middleware
id: documents
type: mongodb
url: mongodb://127.0.0.1:27017/shop
---
kind: task
id: customers
instance: shop
middleware: documents
rules: "shop`customers`{'table':'people'}"
plugins:
  - {name: drop-member, column: profile, member: pin}
