/** Finding a statement's changes reads the table twice while rows are locked, which has to end in seconds. */
const largestScannedBytes = 2 * 2 ** 30;

/** Why table $1 can't have its rows put back, and why it can't be built again: a clause or NULL for each. */
export const obstaclesQuery = `
SELECT
  CASE
    WHEN c.relkind NOT IN ('r', 'p') THEN 'is not an ordinary table'
    WHEN c.relnamespace = 'pg_catalog'::regnamespace THEN 'is a system catalogue'
    WHEN EXISTS (SELECT FROM pg_trigger WHERE tgrelid = c.oid AND NOT tgisinternal AND tgenabled <> 'D') THEN 'has a trigger'
    WHEN EXISTS (SELECT FROM pg_rewrite WHERE ev_class = c.oid) THEN 'has a rule'
    WHEN row_security_active(c.oid) THEN 'hides rows from this user'
    WHEN NOT (SELECT bool_and(has_table_privilege(c.oid, p)) FROM unnest('{SELECT,INSERT,UPDATE,DELETE}'::text[]) p)
      THEN 'does not let this user both read and write it'
    WHEN NOT EXISTS (SELECT FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped) THEN 'has no columns'
    WHEN EXISTS (
      SELECT FROM pg_attrdef a
      JOIN pg_depend d ON d.classid = 'pg_attrdef'::regclass AND d.objid = a.oid AND d.refclassid = 'pg_proc'::regclass
      JOIN pg_proc f ON f.oid = d.refobjid JOIN pg_language l ON l.oid = f.prolang
      WHERE a.adrelid = c.oid AND f.provolatile = 'v' AND l.lanname <> 'c'
    ) THEN 'has a default that may change other things'
    WHEN c.relpages::bigint * current_setting('block_size')::int > ${largestScannedBytes}
      THEN 'is larger than ${largestScannedBytes / 2 ** 30} GB'
  END,
  CASE
    WHEN c.relkind = 'p' OR EXISTS (SELECT FROM pg_inherits WHERE c.oid IN (inhrelid, inhparent))
      THEN 'takes part in partitioning or inheritance'
    WHEN NOT pg_has_role(c.relowner, 'USAGE') OR NOT has_schema_privilege(c.relnamespace, 'CREATE')
      THEN 'could not be created again by this user'
    WHEN EXISTS (
      SELECT FROM pg_constraint k JOIN pg_class other ON other.oid IN (k.conrelid, k.confrelid)
      WHERE k.contype = 'f' AND c.oid IN (k.conrelid, k.confrelid)
        AND (other.relkind = 'p' OR NOT pg_has_role(other.relowner, 'USAGE'))
    ) THEN 'shares a foreign key with a partitioned table or with another user''s'
    WHEN c.relrowsecurity OR c.relforcerowsecurity THEN 'has row security'
    WHEN EXISTS (SELECT FROM pg_event_trigger WHERE evtenabled <> 'D') THEN 'is watched by an event trigger'
    WHEN c.reloftype <> 0 OR c.relam <> (SELECT oid FROM pg_am WHERE amname = 'heap')
      OR EXISTS (SELECT FROM pg_class t WHERE t.oid = c.reltoastrelid AND t.reloptions IS NOT NULL)
      OR EXISTS (SELECT FROM pg_class t WHERE t.reltablespace <> 0
        AND (t.oid = c.oid OR t.oid IN (SELECT indexrelid FROM pg_index WHERE indrelid = c.oid)))
      OR EXISTS (SELECT FROM pg_index WHERE indrelid = c.oid AND NOT indisvalid)
      OR EXISTS (SELECT FROM pg_attribute WHERE attrelid = c.oid AND (attoptions IS NOT NULL OR attcompression <> ''))
      OR EXISTS (SELECT FROM pg_seclabel WHERE objoid = c.oid)
      OR EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = c.oid AND deptype = 'e')
      OR EXISTS (SELECT FROM aclexplode(c.relacl) WHERE grantor <> c.relowner)
      THEN 'has settings that Qualm does not capture'
    ELSE (
      SELECT 'is needed by ' || regexp_replace(pg_describe_object(d.classid, d.objid, d.objsubid), '^rule _RETURN on ', '')
      FROM pg_depend d
      WHERE (
          d.refclassid = 'pg_type'::regclass AND d.refobjid IN (c.reltype, (SELECT typarray FROM pg_type WHERE oid = c.reltype))
          OR d.refclassid = 'pg_class'::regclass AND d.refobjid = ANY (c.oid || ARRAY(
            SELECT objid FROM pg_depend WHERE refclassid = 'pg_class'::regclass AND refobjid = c.oid AND classid = refclassid))
        )
        AND d.deptype <> 'i' AND d.classid <> 'pg_constraint'::regclass
        AND NOT (d.classid = 'pg_attrdef'::regclass AND d.objid IN (SELECT oid FROM pg_attrdef WHERE adrelid = c.oid))
        AND NOT (d.classid = 'pg_class'::regclass AND (SELECT relkind FROM pg_class WHERE oid = d.objid) IN ('i', 'S'))
      ORDER BY 1 LIMIT 1
    )
  END
FROM pg_class c WHERE c.oid = to_regclass($1)`;
