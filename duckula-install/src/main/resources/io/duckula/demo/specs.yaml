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
kind: task
id: direct
instance: demo
middleware: search
from: $START
rules: "test`user_info|user_addr`{'index':'demo_join'}"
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
