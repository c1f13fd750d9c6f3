/* The lists of bugs. They read only the counts, so their time does not grow with the number of reports. */
#include "sql/schema.h"
#include "system/threads.h"
#include "team/bugs.h"
#include "team/date.h"
#include "team/shared.h"
#include "team/team.h"

#include <inttypes.h>

enum {
    USUAL_PAGE = 50,
    LARGEST_PAGE = 1000,
    TREND_DAYS = 14,
    MOST_RELEASES = 5000,
    MOST_COMPARED = 100, /* of each kind of change */
};

void lists_status(struct server *server, struct request *request) {
    struct pool *pool = &request->pool;
    struct db db = db_take(server->team->database, pool);
    db_begin(&db, DB_SNAPSHOT);
    json_t *status = json_array_get(
        db_run(&db, "SELECT (SELECT COALESCE(SUM(count), 0) FROM totals) AS reports, "
                    "(SELECT COUNT(*) FROM reports WHERE state = 'queued') AS queued, "
                    "(SELECT COUNT(*) FROM reports WHERE state = 'set-aside') AS set_aside, "
                    "(SELECT COUNT(*) FROM signatures WHERE compared = 0) AS uncompared, "
                    "(SELECT COUNT(*) FROM events) AS unsent, (SELECT COUNT(*) FROM symbols) AS symbols"),
        0);
    member_set(status, "keep_days", json_integer(schema_number(&db, "keep-days")));
    member_set(status, "needs_key", json_boolean(tokens_guard_intake(&db)));
    member_set(
        status, "releases",
        json_incref(SQL(&db, "SELECT product, version AS release FROM releases ORDER BY first_seen DESC LIMIT $1",
                        MOST_RELEASES)));
    team_reply(request, &db, status);
}

struct filter {
    const char *product, *release, *status, *text;
    int64_t first_day, last_day;
    int64_t page, page_size;
};

static int64_t number_or(struct request *request, const char *name, int64_t usual, int64_t most) {
    const char *text = request_parameter(request, name);
    return text ? text_to_number(text, most) : usual;
}

/* For LIKE, which finds it anywhere. */
static const char *pattern_of(struct pool *pool, const char *text) {
    char *pattern = pool_alloc(pool, 2 * bytes_of(text).size + sizeof "%%");
    char *end = pattern;
    for (*end++ = '%'; text && *text; *end++ = *text++)
        if (strchr("%_!", *text))
            *end++ = '!';
    *end = '%';
    return pattern;
}

static bool read_filter(struct request *request, struct filter *filter) {
    const char *since = request_parameter(request, "since");
    const char *until = request_parameter(request, "until");
    *filter = (struct filter){
        request_parameter(request, "product"),          request_parameter(request, "release"),
        request_parameter(request, "status"),           pattern_of(&request->pool, request_parameter(request, "text")),
        since ? date_to_day(&request->pool, since) : 0, until ? date_to_day(&request->pool, until) : INT32_MAX,
        number_or(request, "page", 1, INT32_MAX),       number_or(request, "limit", USUAL_PAGE, LARGEST_PAGE)};
    if (filter->first_day >= 0 && filter->last_day >= 0 && filter->page > 0 && filter->page_size > 0)
        return true;
    reply_error(request, 400, "bad-request",
                "since and until are dates such as 2024-03-09; page is from 1, and limit from 1 to 1000.");
    return false;
}

static const json_t *find_bugs(struct db *db, const struct filter *filter) {
    bool has_days = filter->first_day || filter->last_day != INT32_MAX;
    const char *sql = pool_format(
        db->pool,
        "SELECT b.id, c.count, COUNT(*) OVER () AS total FROM bugs b JOIN "
        "(SELECT bug, SUM(count) AS count FROM %s ($1 = '' OR version = $1) GROUP BY bug) c ON c.bug = b.id "
        "WHERE ($4 = '' OR b.product = $4) AND ($5 = '' OR b.status = $5 OR ($5 = 'open' AND b.status = 'returned')) "
        "AND "
        "($6 = '%%%%' OR LOWER(b.signature || ' ' || b.summary || ' ' || b.note || ' ' || b.link) LIKE LOWER($6) "
        "ESCAPE '!') "
        "ORDER BY c.count DESC, b.id LIMIT $7 OFFSET $8",
        has_days ? "days WHERE day BETWEEN $2 AND $3 AND" : "totals WHERE");
    return SQL(db, sql, filter->release, filter->first_day, filter->last_day, filter->product, filter->status,
               filter->text, filter->page_size, (filter->page - 1) * filter->page_size);
}

void lists_bugs(struct server *server, struct request *request) {
    struct pool *pool = &request->pool;
    struct filter filter;
    if (!read_filter(request, &filter))
        return;
    struct db db = db_take(server->team->database, pool);
    db_begin(&db, DB_SNAPSHOT);
    const json_t *found = find_bugs(&db, &filter);
    json_t *groups = json_array();
    for (size_t i = 0; i < json_array_size(found); i++) {
        const json_t *row = json_array_get(found, i);
        json_t *bug = bugs_describe(&db, bugs_get(&db, member_number(row, "id")));
        member_set(bug, "count", json_integer(member_number(row, "count")));
        member_set(bug, "trend", bugs_trend(&db, member_number(row, "id"), filter.release, TREND_DAYS));
        list_add(groups, bug);
    }
    int64_t total = member_number(json_array_get(found, 0), "total");
    json_t *body = pool_keep(pool, json_pack("{so}", "groups", groups));
    if (total || filter.page == 1)
        member_set(body, "total", json_integer(total));
    if (filter.page * filter.page_size < total)
        member_set(body, "next_page", json_integer(filter.page + 1));
    team_reply(request, &db, body);
}

/* How often a release was run is not known, so shares of its reports are compared. */
static const char *change_of(struct share before, struct share after) {
    if (!before.count || !after.count)
        return after.count ? "new" : "gone";
    return share_is_larger(after, before, 2) && share_of(after) >= 1.5 * share_of(before) ? "more_frequent" : "others";
}

void lists_comparison(struct server *server, struct request *request) {
    struct pool *pool = &request->pool;
    struct db db = db_take(server->team->database, pool);
    db_begin(&db, DB_SNAPSHOT);
    const json_t *rows = SQL(
        &db,
        "SELECT t.bug, SUM(CASE WHEN t.version = $2 THEN t.count ELSE 0 END) AS earlier, "
        "SUM(CASE WHEN t.version = $3 THEN t.count ELSE 0 END) AS later FROM totals t JOIN bugs b ON b.id = t.bug "
        "WHERE b.product = $1 AND t.version IN ($2, $3) GROUP BY t.bug ORDER BY later DESC, earlier DESC, t.bug",
        request_parameter(request, "product"), request_parameter(request, "from"), request_parameter(request, "to"));
    struct share before = {0};
    struct share after = {0};
    for (size_t i = 0; i < json_array_size(rows); i++) {
        before.total += member_number(json_array_get(rows, i), "earlier");
        after.total += member_number(json_array_get(rows, i), "later");
    }
    json_t *sizes = json_object();
    json_t *body =
        pool_keep(pool, json_pack("{sIsIs[]s[]s[]s[]so}", "from_count", (json_int_t)before.total, "to_count",
                                  (json_int_t)after.total, "new", "gone", "more_frequent", "others", "sizes", sizes));
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        before.count = member_number(row, "earlier");
        after.count = member_number(row, "later");
        const char *change = change_of(before, after);
        member_set(sizes, change, json_integer(member_number(sizes, change) + 1));
        if (member_number(sizes, change) > MOST_COMPARED)
            continue;
        json_t *bug = bugs_describe(&db, bugs_get(&db, member_number(row, "bug")));
        member_set(bug, "from_count", json_integer(before.count));
        member_set(bug, "to_count", json_integer(after.count));
        list_add(json_object_get(body, change), bug);
    }
    /* Beside a release without reports, every bug would look new or gone. */
    team_reply(request, &db, before.total && after.total ? body : NULL);
}

void lists_set_aside(struct server *server, struct request *request) {
    struct pool *pool = &request->pool;
    struct db db = db_take(server->team->database, pool);
    json_t *reports =
        SQL(&db, "SELECT id, received, problem FROM reports WHERE state = 'set-aside' ORDER BY received DESC LIMIT $1",
            LARGEST_PAGE);
    date_in_rows(pool, reports, "received");
    team_reply(request, &db, pool_keep(pool, json_pack("{sO}", "reports", reports)));
}
