#include "team/bugs.h"

#include "sql/schema.h"
#include "system/crypto.h"
#include "system/threads.h"
#include "team/date.h"
#include "team/release.h"

#define ADD_TO_TOTALS                                                                                                  \
    " ON CONFLICT (bug, version) DO UPDATE SET count = totals.count + excluded.count, "                                \
    "first_seen = CASE WHEN excluded.first_seen < totals.first_seen THEN excluded.first_seen ELSE totals.first_seen "  \
    "END, "                                                                                                            \
    "last_seen = CASE WHEN excluded.last_seen > totals.last_seen THEN excluded.last_seen ELSE totals.last_seen END"
#define ADD_TO_DAYS " ON CONFLICT (bug, day, version) DO UPDATE SET count = days.count + excluded.count"
#define ADD_TO_VICTIMS " ON CONFLICT (bug, machine) DO UPDATE SET count = victims.count + excluded.count"

int64_t bugs_found(struct db *db, const char *product) {
    int64_t id = schema_number(db, "bugs") + 1;
    schema_set_number(db, "bugs", id);
    SQL_DO(db, "INSERT INTO bugs (id, product, status) VALUES ($1, $2, 'open')", id, product);
    return id;
}

json_t *bugs_get(struct db *db, int64_t id) {
    json_t *bug = SQL_ROW(db, "SELECT * FROM bugs WHERE id = $1", id);
    int64_t merged = member_number(bug, "merged");
    return merged ? SQL_ROW(db, "SELECT * FROM bugs WHERE id = $1", merged) : bug;
}

static void count_victim(struct db *db, int64_t bug, const char *machine, int64_t change) {
    int64_t count = member_number(
        SQL_ROW(db, "INSERT INTO victims VALUES ($1, $2, $3)" ADD_TO_VICTIMS " RETURNING count", bug, machine, change),
        "count");
    if (count == (change > 0))
        SQL_DO(db, "UPDATE bugs SET machines = machines + $2 WHERE id = $1", bug, change);
    if (!count)
        SQL_DO(db, "DELETE FROM victims WHERE bug = $1 AND machine = $2", bug, machine);
}

void bugs_count(struct db *db, const json_t *report, int64_t change) {
    int64_t bug = member_number(report, "bug");
    int64_t time = member_number(report, "received");
    int64_t day = time / DAY_MILLISECONDS;
    const char *version = member_text(report, "version");
    SQL_DO(db, "INSERT INTO totals VALUES ($1, $2, $3, $4, $4)" ADD_TO_TOTALS, bug, version, change, time);
    SQL_DO(db, "INSERT INTO days VALUES ($1, $2, $3, $4)" ADD_TO_DAYS, bug, day, version, change);
    SQL_DO(db,
           "UPDATE signatures SET count = count + $2, last_seen = CASE WHEN last_seen < $3 THEN $3 ELSE last_seen "
           "END WHERE id = $1",
           member_text(report, "signature"), change, time);
    if (bytes_of(member_text(report, "machine")).size)
        count_victim(db, bug, member_text(report, "machine"), change);
    if (change > 0) {
        SQL_DO(db,
               "INSERT INTO releases VALUES ($1, $2, $3) ON CONFLICT (product, version) DO UPDATE SET first_seen = "
               "$3 WHERE releases.first_seen > $3",
               member_text(report, "product"), version, time);
        return;
    }
    SQL_DO(db, "DELETE FROM totals WHERE bug = $1 AND version = $2 AND count = 0", bug, version);
    SQL_DO(db, "DELETE FROM days WHERE bug = $1 AND day = $2 AND version = $3 AND count = 0", bug, day, version);
}

static bool are_same(const json_t *one, const json_t *other, const char *key) {
    return json_equal(json_object_get(one, key), json_object_get(other, key));
}

static void merge_marks(struct db *db, const json_t *older, const json_t *newer) {
    const json_t *marked = member_number(older, "marked") ? older : newer;
    const char *note = member_text(older, "note");
    const char *link = member_text(older, "link");
    const char *other_note = are_same(older, newer, "note") ? "" : member_text(newer, "note");
    const char *other_link = *link && !are_same(older, newer, "link") ? member_text(newer, "link") : "";
    SQL_DO(db,
           "UPDATE bugs SET status = $2, marked = $3, fixed_in = $4, returned_in = $5, note = $6, link = $7, "
           "announced = $8, "
           "machines = (SELECT COUNT(*) FROM victims WHERE bug = $1) WHERE id = $1",
           member_number(older, "id"), member_text(marked, "status"), member_number(marked, "marked"),
           member_text(marked, "fixed_in"), member_text(marked, "returned_in"),
           pool_format(db->pool, "%s%s%s%s%s", note, *note && *other_note ? "\n" : "", other_note,
                       *other_link ? "\n" : "", other_link),
           *link ? link : member_text(newer, "link"),
           member_number(older, "announced") | member_number(newer, "announced"));
}

int64_t bugs_merge(struct db *db, int64_t one, int64_t other) {
    static const char *const moves[] = {
        "INSERT INTO totals SELECT $1, version, count, first_seen, last_seen FROM totals WHERE bug = $2" ADD_TO_TOTALS,
        "INSERT INTO days SELECT $1, day, version, count FROM days WHERE bug = $2" ADD_TO_DAYS,
        "INSERT INTO victims SELECT $1, machine, count FROM victims WHERE bug = $2" ADD_TO_VICTIMS,
        "UPDATE reports SET bug = $1 WHERE bug = $2",
        "UPDATE signatures SET bug = $1 WHERE bug = $2",
        "UPDATE bugs SET merged = $1, summary = '', verdict = '', note = '' WHERE id = $2 OR merged = $2",
    };
    static const char *const counts[] = {"totals", "days", "victims"};
    if (one == other)
        return one;
    int64_t kept = one < other ? one : other;
    int64_t gone = one < other ? other : one;
    const json_t *older = bugs_get(db, kept);
    const json_t *newer = bugs_get(db, gone);
    if (!older || !newer ||
        (member_number(older, "marked") && member_number(newer, "marked") &&
         !(are_same(older, newer, "status") && are_same(older, newer, "fixed_in"))))
        return one;
    for (size_t i = 0; i < COUNT_OF(moves); i++)
        SQL_DO(db, moves[i], kept, gone);
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        SQL_DO(db, pool_format(db->pool, "DELETE FROM %s WHERE bug = $1", counts[i]), gone);
    merge_marks(db, older, newer);
    return kept;
}

void bugs_announce(struct db *db, int64_t id, const char *kind) {
    SQL_DO(db, "INSERT INTO events (id, kind, bug, made, due) VALUES ($1, $2, $3, $4, $4)", crypto_random(db->pool),
           kind, id, time_now());
}

/* Only what has come since it was marked counts. */
static void see_if_returned(struct db *db, const json_t *bug, bool has_webhook) {
    int64_t id = member_number(bug, "id");
    const char *product = member_text(bug, "product");
    const char *fixed_in = member_text(bug, "fixed_in");
    struct release fix = {
        fixed_in, member_number(SQL_ROW(db, "SELECT first_seen FROM releases WHERE product = $1 AND version = $2",
                                        product, fixed_in),
                                "first_seen")};
    const json_t *seen =
        SQL(db,
            "SELECT r.version, r.first_seen FROM totals t JOIN releases r ON r.product = $2 AND r.version = t.version "
            "WHERE t.bug = $1 AND t.last_seen >= $3 ORDER BY t.last_seen",
            id, product, member_number(bug, "marked"));
    for (size_t i = 0; i < json_array_size(seen); i++) {
        const json_t *row = json_array_get(seen, i);
        if (!release_is_from((struct release){member_text(row, "version"), member_number(row, "first_seen")}, fix))
            continue;
        SQL_DO(db, "UPDATE bugs SET status = 'returned', returned_in = $2 WHERE id = $1", id,
               member_text(row, "version"));
        if (has_webhook)
            bugs_announce(db, id, "returned");
        return;
    }
}

void bugs_refresh(struct db *db, int64_t id, bool has_webhook) {
    const json_t *leader = SQL_ROW(
        db,
        "SELECT s.id, s.signature, e.summary, e.verdict FROM signatures s LEFT JOIN examples e ON e.signature = s.id "
        "WHERE s.bug = $1 AND s.count > 0 ORDER BY e.signature IS NULL, s.heir <> '', s.count DESC, s.id LIMIT 1",
        id);
    const json_t *bug =
        SQL_ROW(db,
                "UPDATE bugs SET leader = $2, signature = $3, summary = $4, verdict = $5 WHERE id = $1 AND merged = 0 "
                "RETURNING id, product, status, marked, fixed_in",
                id, member_text(leader, "id"), member_text(leader, "signature"), member_text(leader, "summary"),
                member_text(leader, "verdict"));
    if (text_is(member_text(bug, "status"), "fixed"))
        see_if_returned(db, bug, has_webhook);
}

static json_t *describe(struct pool *pool, const json_t *row) {
    static const char *const copied[] = {"id",       "count",       "signature", "product", "status",
                                         "fixed_in", "returned_in", "note",      "link"};
    static const char *const times[] = {"first_seen", "last_seen"};
    json_t *bug = json_object();
    for (size_t i = 0; i < COUNT_OF(copied); i++)
        if (!text_is(member_text(row, copied[i]), ""))
            member_set(bug, copied[i], json_incref(json_object_get(row, copied[i])));
    struct bytes verdict = bytes_of(member_text(row, "verdict"));
    member_set(bug, "verdict", verdict.size ? json_loadb(verdict.data, verdict.size, 0, NULL) : json_null());
    if (member_number(row, "machines"))
        member_set(bug, "machines", json_integer(member_number(row, "machines")));
    for (size_t i = 0; i < COUNT_OF(times); i++)
        if (member_number(row, times[i]))
            member_set(bug, times[i], json_string(date_of_time(pool, member_number(row, times[i]))));
    return bug;
}

json_t *bugs_describe(struct db *db, json_t *row) {
    (void)json_object_update(
        row,
        SQL_ROW(db,
                "SELECT COALESCE(SUM(count), 0) AS count, MIN(first_seen) AS first_seen, MAX(last_seen) AS last_seen "
                "FROM totals WHERE bug = $1",
                member_number(row, "id")));
    return describe(db->pool, row);
}

json_t *bugs_trend(struct db *db, int64_t id, const char *release, int64_t days) {
    int64_t first = time_now() / DAY_MILLISECONDS - days + 1;
    const json_t *rows = SQL(db,
                             "SELECT day, SUM(count) AS count FROM days WHERE bug = $1 AND day >= $2 AND ($3 = '' OR "
                             "version = $3) GROUP BY day ORDER BY day",
                             id, first, release);
    json_t *trend = json_array();
    size_t next = 0;
    for (int64_t day = first; day < first + days; day++)
        list_add(trend, json_integer(member_number(json_array_get(rows, next), "day") == day
                                         ? member_number(json_array_get(rows, next++), "count")
                                         : 0));
    return trend;
}
