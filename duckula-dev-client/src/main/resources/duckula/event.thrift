// The format `thrift`. A record's value is one DuckulaEvent in the binary protocol, with no framing.
// The fields mean what they do in event.proto.
namespace java io.duckula.client.thrift
namespace * duckula

// Thrift reserves the word "delete".
enum OptType {
  insert = 0,
  deleted = 1,
  update = 2,
}

// What `colsType` does not tell about a table. The numbers are positions in `cols`, from 0.
struct TableDetails {
  1: optional list<i32> keyCols,
  2: optional list<i32> unsignedCols,
  3: optional list<i32> textCols,
  4: optional list<i32> binaryCols,
  5: optional string timeZone,
}

// One change of one row.
struct DuckulaEvent {
  1: required string db,
  2: required string tb,
  3: required OptType optType,
  4: optional string gtid,
  5: optional i32 colNum,
  6: required list<string> cols,
  // The type codes of MySQL's binlog.
  7: required list<i32> colsType,
  // Column name to the value's text. A NULL column has no entry, and an image that does not exist is not set.
  8: optional map<string, string> before,
  9: optional map<string, string> after,
  10: optional bool isError,
  // Seconds since the epoch.
  11: optional i64 commitTime,

  100: optional TableDetails details,
  101: optional list<i32> absentBefore,
  102: optional list<i32> absentAfter,
}
