const CHANGE_DATA_CAPTURE =
  /debezium|binlog|changelog|(?<![a-z])cdc(?![a-z])|upsert|(?:MySql|Postgres|Oracle|SqlServer|Db2|MongoDB|TiDB)(?:Incremental)?Source/i;

/** Whether a source's name, code or class names point to a connector that emits a database's changes. */
export function namesChangelog(...words: (string | undefined)[]): boolean {
  return words.some((word) => word !== undefined && CHANGE_DATA_CAPTURE.test(word));
}
