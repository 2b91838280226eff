import { type Finding, labelOf, type SqlDialect, type TableName, unknown } from "./finding.ts";

function anyOf(patterns: string): RegExp {
  return new RegExp(`^(?:${patterns.trim().split(/\s+/).join("|")})$`, "i");
}

// Whole names only: a prefix such as `array_*` would also let a user's own `array_purge` through.
const harmless = anyOf(`
  count sum avg min max every any_value bool_(and|or) bit_(and|or|xor|length|count) stddev(_pop|_samp)? variance
  var_(pop|samp) corr covar_(pop|samp) mode percentile_(cont|disc) (string|array|range)_agg group_concat row_number
  (dense_|percent_)?rank cume_dist ntile lag lead (first|last|nth)_value abs ceil(ing)? floor round trunc(ate)? sign sqrt
  cbrt pow(er)? exp ln log(2|10)? mod div gcd lcm pi rand(om)? width_bucket a?(sin|cos|tan)h? atan2 degrees radians
  lower upper initcap (char_|character_|octet_)?length [lrb]?trim [lr]pad left right substr(ing)?(_index)? position
  strpos instr locate overlay replace translate repeat reverse concat(_ws)? format split_part starts_with ascii chr
  md5 sha(1|2|224|256|384|512) (en|de)code (un|to_)?hex convert(_from|_to)? quote_(ident|literal|nullable) normalize
  regexp_(replace|match|matches|like|count|instr|substr|split_to_array|split_to_table) (like|similar_to)_escape
  string_to_(array|table) now age extract date_(part|trunc|bin|add|sub|format) (clock|statement|transaction)_timestamp
  timezone overlaps isfinite make_(date|time|timestamp|timestamptz|interval) to_(char|date|number|timestamp|jsonb?)
  justify_(days|hours|interval) date time year month day hour minute curdate datediff timestampdiff unix_timestamp
  from_unixtime str_to_date strftime datetime if ifnull isnull num_(non)?nulls generate_(series|subscripts) unnest
  cardinality array_(append|prepend|cat|length|lower|upper|dims|ndims|fill|positions?|remove|replace|to_string|to_json)
  row_to_json jsonb?_(agg|object_agg|build_object|build_array|object|object_keys|array|array_length|typeof|set|insert)
  jsonb?_(each|array_elements|extract_path)(_text)? jsonb?_(strip_nulls|pretty|extract|unquote|contains|length)
  jsonb?_(to|populate)_record(set)? jsonb_path_(exists|match|query|query_array|query_first) (plain|phrase|websearch_)?to_tsquery
  to_tsvector ts_(rank|rank_cd|headline) setweight (int4|int8|num|ts|tstz|date)range isempty host text gen_random_uuid
  uuid(_generate_v4|v4|v7)? version database current_(database|schemas?|setting) currval lastval last_insert_id to_reg(class|type|proc)
  format_type (obj|col|shobj)_description has_(table|column|schema|database|function|sequence)_privilege inet_(server|client)_(addr|port)
  pg_(typeof|sleep|backend_pid|blocking_pids|has_role|is_in_recovery|postmaster_start_time|size_pretty|size_bytes|encoding_to_char)
  pg_(database|relation|total_relation|table|indexes|column|tablespace)_size pg_(table|type|function)_is_visible
  pg_get_(expr|userbyid|serial_sequence|(view|index|constraint|function|trigger|rule)def) pg_wal_lsn_diff
  pg_(current_wal|last_wal_receive|last_wal_replay)_lsn pg_last_xact_replay_timestamp
`);

/** SQLite has no stored functions, so the few that reach outside can be listed. */
const reachesOutOfSqlite = anyOf("load_extension writefile readfile edit fts3_tokenizer eval");

const known: [RegExp, Finding][] = [
  [anyOf("pg_(terminate|cancel)_backend"), { verb: "control", harm: { outage: 0.6 }, note: "stops other sessions" }],
  [
    anyOf("pg_(reload_conf|promote|drop_replication_slot|wal_replay_pause)"),
    { verb: "control", harm: { outage: 0.8 }, note: "changes how the server runs" },
  ],
  [anyOf("nextval setval"), { verb: "modify", harm: { data: 0.3 }, note: "moves a sequence" }],
  [anyOf("lo_unlink"), { verb: "delete", note: "deletes a large object" }],
  [
    anyOf("pg_read_(binary_)?file pg_ls_dir lo_import load_file"),
    { verb: "read", harm: { exposure: 0.7 }, tags: ["secret"], note: "reads the server's own files" },
  ],
];

export function findingsOfCall(calls: TableName, dialect: SqlDialect): Finding[] {
  const opaque = { ...unknown(`calls ${labelOf(calls)}(), which may change anything`), calls };
  if (dialect === "sqlite") return reachesOutOfSqlite.test(calls.name) ? [opaque] : [];
  if (calls.schema !== undefined && calls.schema !== "pg_catalog") return [opaque];
  if (harmless.test(calls.name)) return [];
  return [known.find(([pattern]) => pattern.test(calls.name))?.[1] ?? opaque];
}
