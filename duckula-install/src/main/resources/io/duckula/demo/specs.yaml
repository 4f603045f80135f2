{kind: instance, id: demo, host: "$MYSQL", user: root}
---
{kind: middleware, id: bus, type: kafka, url: "$KAFKA"}
---
{kind: middleware, id: search, type: elasticsearch, url: "$SEARCH"}
---
# The direct route: MySQL to a join index.
kind: index
id: demo_join
middleware: search
instance: demo
table: test.user_info
children: [{table: test.user_addr, foreignKey: user_id}]
replicas: 0
---
# A document from several tables: an order with its items and their products.
kind: index
id: demo_orders
middleware: search
instance: demo
table: test.orders
embed:
  items:
    table: test.order_items
    foreignKey: order_id
    embed: {product: {table: test.products, via: product_id}}
replicas: 0
---
# Without from, a task first loads the rows that exist.
kind: task
id: direct
instance: demo
middleware: search
rules:
  - {tables: 'test.user_info|user_addr', index: demo_join}
  - {tables: test.orders, index: demo_orders}
---
{kind: dump, id: full, task: direct}
---
# The route through Kafka: MySQL to a topic, and the topic to a second join index.
kind: task
id: users
instance: demo
middleware: bus
from: $START
rules: "test`user_info|user_addr`{'topic':'demo','partitions':'1'}"
---
kind: index
id: demo_join_kafka
middleware: search
instance: demo
table: test.user_info
children: [{table: test.user_addr, foreignKey: user_id}]
replicas: 0
---
kind: consumer
id: users
source: bus
topic: demo
instance: demo
middleware: search
rules: "test`user_info|user_addr`{'index':'demo_join_kafka'}"
