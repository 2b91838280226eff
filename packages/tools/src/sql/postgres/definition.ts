import { type Definition, qualified, type TableId } from "../table.ts";
import type { Connection } from "./connection.ts";

/** Table $1 and the sequences that it owns, each with its full name. */
export const tableAndSequences = `
  t AS (SELECT c.*, format('%s.%I', relnamespace::regnamespace, relname) AS name FROM pg_class c WHERE oid = $1::regclass),
  columns AS (SELECT a.* FROM pg_attribute a, t WHERE attrelid = t.oid AND attnum > 0 AND NOT attisdropped),
  sequences AS (
    SELECT c.oid, c.relacl, c.relowner, a.attname, a.attidentity, format('%s.%I', c.relnamespace::regnamespace, c.relname) AS name,
      format_type(seqtypid, NULL) AS type,
      format('INCREMENT %s MINVALUE %s MAXVALUE %s START %s CACHE %s %s CYCLE',
        seqincrement, seqmin, seqmax, seqstart, seqcache, CASE WHEN NOT seqcycle THEN 'NO' END) AS options
    FROM columns a
    JOIN pg_depend d ON d.refclassid = 'pg_class'::regclass AND d.classid = d.refclassid AND d.refobjid = a.attrelid AND d.refobjsubid = a.attnum
    JOIN pg_sequence ON seqrelid = d.objid JOIN pg_class c ON c.oid = seqrelid
  ),
  relations AS (SELECT oid, name, relacl, relowner, 'TABLE' AS kind FROM t UNION ALL SELECT oid, name, relacl, relowner, 'SEQUENCE' FROM sequences)`;

// Default privileges may give a new table grants that the old one never had.
const revokeAll = `DECLARE r text; BEGIN
  FOR r IN SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
    FROM pg_class, aclexplode(coalesce(relacl, acldefault('r', relowner))) WHERE oid = %1$L::regclass
  LOOP EXECUTE 'REVOKE ALL ON ' || %1$L || ' FROM ' || r; END LOOP; END`.replace(/\s+/g, " ");

const createQuery = `
WITH ${tableAndSequences}
SELECT statement FROM (
  SELECT 1, format('CREATE SEQUENCE %s AS %s %s', name, type, options) FROM sequences WHERE attidentity = ''
  UNION ALL SELECT 2, format('CREATE %sTABLE %s (%s)%s', CASE relpersistence WHEN 'u' THEN 'UNLOGGED ' END, name, (
    SELECT string_agg(concat_ws(' ', quote_ident(a.attname), format_type(atttypid, atttypmod),
      'COLLATE ' || nullif(attcollation, typcollation)::regcollation,
      CASE attgenerated WHEN '' THEN 'DEFAULT ' || pg_get_expr(adbin, adrelid)
        ELSE format('GENERATED ALWAYS AS (%s) %s', pg_get_expr(adbin, adrelid), CASE attgenerated WHEN 's' THEN 'STORED' END) END,
      (SELECT format('GENERATED %s AS IDENTITY (SEQUENCE NAME %s %s)', CASE a.attidentity WHEN 'a' THEN 'ALWAYS' ELSE 'BY DEFAULT' END, s.name, options)
        FROM sequences s WHERE s.attname = a.attname AND a.attidentity <> ''),
      CASE WHEN attnotnull THEN 'NOT NULL' END), ', ' ORDER BY attnum)
    FROM columns a JOIN pg_type y ON y.oid = atttypid LEFT JOIN pg_attrdef ON adrelid = attrelid AND adnum = attnum
  ), ' WITH (' || array_to_string(reloptions, ', ') || ')') FROM t
  UNION ALL SELECT 3, format('ALTER TABLE %s OWNER TO %s', name, relowner::regrole) FROM t
  UNION ALL SELECT 4, format('ALTER SEQUENCE %s OWNER TO %s', name, relowner::regrole) FROM sequences WHERE attidentity = ''
  UNION ALL SELECT 5, format('ALTER SEQUENCE %s OWNED BY %s.%I', s.name, t.name, attname) FROM sequences s, t WHERE attidentity = ''
  UNION ALL SELECT 6, format('DO %L', format($2::text, name)) FROM relations
  UNION ALL SELECT 7, format('GRANT %s ON %s %s TO %s', string_agg(privilege_type, ', ' ORDER BY privilege_type), kind, name, relowner::regrole)
    FROM relations, aclexplode(coalesce(relacl, acldefault(CASE kind WHEN 'TABLE' THEN 'r' ELSE 's' END::"char", relowner)))
    WHERE grantee = relowner GROUP BY kind, name, relowner
) AS statements(phase, statement) ORDER BY phase, statement`;

const grantee = `CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END || CASE WHEN is_grantable THEN ' WITH GRANT OPTION' ELSE '' END`;

const partsQuery = `
WITH ${tableAndSequences},
  constraints AS (
    SELECT k.*, format('%s.%I', c.relnamespace::regnamespace, c.relname) AS owner FROM pg_constraint k JOIN pg_class c ON c.oid = conrelid, t
    WHERE t.oid IN (conrelid, confrelid) AND contype IN ('p', 'u', 'x', 'c', 'f')
  ),
  indexes AS (
    SELECT i.*, c.relname, c.reloptions, format('%s.%I', c.relnamespace::regnamespace, c.relname) AS name
    FROM pg_index i JOIN pg_class c ON c.oid = indexrelid, t WHERE indrelid = t.oid
  )
SELECT make, unmake, phase >= 8 FROM (
  SELECT CASE contype WHEN 'f' THEN 8 ELSE 1 END, 0, format('ALTER TABLE %s ADD CONSTRAINT %I %s', owner, conname, pg_get_constraintdef(oid)),
    format('ALTER TABLE %s DROP CONSTRAINT %I', owner, conname) FROM constraints
  UNION ALL SELECT 2, 0, pg_get_indexdef(indexrelid), 'DROP INDEX ' || name FROM indexes
    WHERE indexrelid NOT IN (SELECT conindid FROM constraints WHERE contype <> 'f')
  UNION ALL SELECT 3, 0, format('ALTER INDEX %s SET (%s)', name, array_to_string(reloptions, ', ')), NULL FROM indexes WHERE reloptions IS NOT NULL
  UNION ALL SELECT 3, 0, format('ALTER TABLE %s CLUSTER ON %I', t.name, i.relname), NULL FROM indexes i, t WHERE indisclustered
  UNION ALL SELECT 3, 0, format('ALTER TABLE %s REPLICA IDENTITY %s', name, CASE relreplident WHEN 'f' THEN 'FULL' WHEN 'n' THEN 'NOTHING'
    ELSE (SELECT 'USING INDEX ' || quote_ident(relname) FROM indexes WHERE indisreplident) END), NULL FROM t WHERE relreplident <> 'd'
  UNION ALL SELECT 3, 0, format('ALTER TABLE %s ALTER %I SET STATISTICS %s', name, attname, attstattarget), NULL FROM columns, t WHERE attstattarget >= 0
  UNION ALL SELECT 3, 0, format('ALTER TABLE %s ALTER %I SET STORAGE %s', name, attname,
    CASE attstorage WHEN 'p' THEN 'PLAIN' WHEN 'e' THEN 'EXTERNAL' WHEN 'm' THEN 'MAIN' ELSE 'EXTENDED' END), NULL
    FROM columns JOIN pg_type y ON y.oid = atttypid, t WHERE attstorage <> typstorage
  UNION ALL SELECT 4, 0, format('COMMENT ON %s %s IS %L', kind, name, description), NULL
    FROM (SELECT oid, 0, kind, name FROM relations
      UNION ALL SELECT indexrelid, 0, 'INDEX', name FROM indexes
      UNION ALL SELECT attrelid, attnum, 'COLUMN', format('%s.%I', name, attname) FROM columns, t) AS o(oid, place, kind, name)
    JOIN pg_description ON classoid = 'pg_class'::regclass AND objoid = o.oid AND objsubid = place
  UNION ALL SELECT CASE contype WHEN 'f' THEN 9 ELSE 4 END, 0, format('COMMENT ON CONSTRAINT %I ON %s IS %L', conname, owner, description), NULL
    FROM constraints k JOIN pg_description ON classoid = 'pg_constraint'::regclass AND objoid = k.oid
  UNION ALL SELECT 5, ordinality, format('GRANT %s ON %s %s TO %s', privilege_type, kind, name, ${grantee}), NULL
    FROM relations, aclexplode(relacl) WITH ORDINALITY WHERE grantee <> relowner
  UNION ALL SELECT 6, ordinality, format('GRANT %s (%I) ON %s TO %s', privilege_type, attname, name, ${grantee}), NULL
    FROM t, columns, aclexplode(attacl) WITH ORDINALITY
) AS parts(phase, place, make, unmake) ORDER BY phase, place, make`;

/** The statements that build a table again, as far as `obstaclesQuery` lets it through. */
export async function define(connection: Connection, id: TableId): Promise<Definition> {
  const create = (await connection.select(createQuery, qualified(id), revokeAll)).flat();
  const parts = await connection.select<[string, string | null, string]>(partsQuery, qualified(id));
  return {
    create,
    parts: parts.map(([create, drop, isLink]) => ({ create, drop: drop ?? undefined, isLink: isLink === "t" })),
  };
}
