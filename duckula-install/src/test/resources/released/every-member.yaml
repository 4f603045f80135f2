# Specs that use every member. They are stored and read, never run. Add new specs; leave these as they are.
kind: server
id: x-ssh
type: ssh
host: 127.0.0.1
port: 2222
user: deploy
privateKey: ${file:/keys/id}
passphrase: a phrase
password: a password
hostKey: [ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAABAgMEBQYHCAkKCwwNDg8QERITFBUWFxgZGhscHR4f]
jump: {host: 127.0.0.1, port: 2223, user: gate, password: "no"}
directory: /opt/duckula
javaHome: /opt/java
remark: 备注
---
{kind: server, id: x-docker, type: docker, host: 127.0.0.1, user: deploy, password: "0123", image: "duckula:4.0.0",
 engine: podman, network: bridge, runOptions: [--read-only]}
---
{kind: server, id: x-helm, type: helm, image: "duckula:4.0.0", namespace: cdc, kubeconfig: /kube/config, context: prod,
 zk: "127.0.0.1:2181", claimname: data, standalone: "false", secrets: [passwords], sendPlugins: "false",
 valuesFile: /kube/values.yaml, helm: /bin/helm, kubectl: /bin/kubectl}
---
{kind: plugin, id: x-plugin, path: /opt/plugins/x, remark: a plugin}
---
kind: instance
id: x-instance
hosts: [127.0.0.1, "127.0.0.1:3307"]
port: 3308
user: cdc
password: ${env:SHOP_PASSWORD}
timeZone: "+08:00"
tls: {mode: verify_ca, ca: /tls/ca.pem, cert: /tls/cert.pem, key: /tls/key.pem}
---
kind: middleware
id: x-kafka
type: kafka
url: 127.0.0.1:9093
user: cdc
password: a password
tls: {mode: verify_ca, ca: /tls/ca.pem, cert: /tls/cert.pem, key: /tls/key.pem}
properties: {sasl.mechanism: SCRAM-SHA-512, linger.ms: 5}
---
kind: middleware
id: x-search
type: elasticsearch
url: https://127.0.0.1:9200
apiKey: id:key
tombstoneSeconds: 900
properties: {common.es.http.connectTimeout: 5000, common.es.http.socketTimeout: 60000, common.es.assit.rela.key: relation}
---
{kind: middleware, id: x-redis, type: redis, url: "redis-sentinel://127.0.0.1:26379/1#main", user: cdc, password: a password,
 sentinelUser: watcher, sentinelPassword: another, timeoutMs: 1000, streamLength: 100}
---
{kind: middleware, id: x-jdbc, type: jdbc, url: "jdbc:mysql://127.0.0.1:3307/copy?password=inside", user: cdc,
 createTables: "true", onNewColumn: add, activeActive: follower, properties: {connectTimeout: 1000}}
---
kind: index
id: x-index
middleware: x-search
instance: [x-instance]
table: shop_.order_
name: order
children: [{table: shop_.line_, foreignKey: order_id, name: line}]
shards: 3
replicas: 1
settings: {refresh_interval: 5s}
fields: {note: text, born: {format: yyyy-MM-dd}}
onNewColumn: ignore
documentId: "{instance}:{db}:{shard}:{key}"
remark: an index
---
kind: task
id: x-task
instance: x-instance
middleware: x-kafka
rules:
  - shop`orders`{'topic':'orders','splitkey':'id','partitions':'3','copynum':'1'}
  - shop_`line_`{'topic':'lines'}
from: binlog.000042:1200
serializer: {name: debezium, tombstones: "true"}
serverId: 4242
filters:
  - {table: shop.orders, kind: regular, column: age, value: "1[5-9]"}
  - {table: shop.orders, kind: sql, value: "select 1 from shop.users where id=@{user_id}"}
plugins: [first, {name: second, token: a secret}]
legacyValues: "true"
onBadRow: deadLetter
runOn: [x-ssh, x-docker]
resources: {memory: 1Gi, cpu: 500m}
remark: a task
---
{kind: consumer, id: x-consumer, source: x-kafka, topic: orders, group: readers, serializer: canal, targetSerializer: json,
 rules: "shop`orders`{'type':'stream'}", middleware: x-redis, instance: x-instance, from: earliest, filters: [], plugins: [first],
 legacyValues: "false", onBadRow: stop, runOn: x-helm, resources: {memory: 768Mi}, remark: a consumer}
---
{kind: dump, id: x-dump, task: x-task, instance: x-instance, middleware: x-kafka, rules: "shop`orders`{'topic':'all'}",
 serializer: json, readers: 2, chunkRows: 500, rowsPerSecond: 1000, filters: [], plugins: [], legacyValues: "false",
 onBadRow: stop, schedule: "0 3 * * *", verifySchedule: "@weekly", runOn: x-ssh, resources: {cpu: 2}, remark: a dump}
---
{kind: offline, id: x-offline, task: x-task, files: [/logs/binlog.000001], from: "binlog.000001:4",
 until: "2024-02-29T01:02:03Z", schema: /logs/schema.sql, onBadRow: stop, runOn: x-ssh, resources: {memory: 1Gi}}
