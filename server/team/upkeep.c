/* The thread that joins signatures, and deletes what is old. */
#include "sql/schema.h"
#include "system/files.h"
#include "system/threads.h"
#include "team/date.h"
#include "team/team.h"

enum {
    IDLE_MILLISECONDS = 250,
    REST_PER_WORK = 4, /* so joining takes at most a fifth of one processor */
    SWEEP_MILLISECONDS = 10 * 60 * 1000,
    EXPIRED_AT_ONCE = 200,
};

/* A server that was killed can have left a file that no report names. */
static void remove_day_if_done(const struct server *server, struct db *db, int64_t day) {
    if (!SQL_ROW(db, "SELECT 1 FROM reports WHERE file <> '' AND received < $1 LIMIT 1",
                 (day + 1) * DAY_MILLISECONDS) &&
        !db->problem && day + 1 < time_now() / DAY_MILLISECONDS)
        files_remove(team_path(server, db->pool, "reports", date_of_day(db->pool, day)));
}

/* A report that has yet to be counted keeps its dump. Returns whether there may be more. */
static bool expire_some(struct server *server) {
    struct pool pool = {0};
    struct db db = db_take(server->team->database, &pool);
    db_begin(&db, DB_EXCLUSIVE);
    int64_t days = schema_number(&db, "keep-days");
    const json_t *reports = SQL(&db,
                                "SELECT id, file, received FROM reports WHERE file <> '' AND received < $1 AND state "
                                "<> 'queued' ORDER BY received LIMIT $2",
                                days ? time_now() - days * DAY_MILLISECONDS : 0, EXPIRED_AT_ONCE);
    size_t count = json_array_size(reports);
    for (size_t i = 0; i < count && !db.problem; i++) {
        const json_t *report = json_array_get(reports, i);
        files_remove(team_path(server, &pool, "reports", member_text(report, "file")));
        SQL_DO(&db, "UPDATE reports SET file = '', type = '', traits = '', state = 'done' WHERE id = $1",
               member_text(report, "id"));
        int64_t day = member_number(report, "received") / DAY_MILLISECONDS;
        if (member_number(json_array_get(reports, i + 1), "received") / DAY_MILLISECONDS != day)
            remove_day_if_done(server, &db, day);
    }
    bool has_more = db_finish(&db) && count == EXPIRED_AT_ONCE;
    pool_clear(&pool);
    return has_more;
}

static void remove_old_chunks(const struct server *server) {
    struct pool pool = {0};
    const json_t *names = files_names(&pool, team_path(server, &pool, "chunks", NULL));
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *path = team_path(server, &pool, "chunks", json_string_value(json_array_get(names, i)));
        if (files_modified(path) < time_now() - DAY_MILLISECONDS)
            files_remove(path);
    }
    pool_clear(&pool);
}

void upkeep_work(void *shared) {
    struct server *server = shared;
    int64_t next_sweep = 0;
    for (int64_t rest = 0; team_rest(server, rest);) {
        int64_t start = time_steady();
        bool has_more = start >= next_sweep && expire_some(server);
        if (start >= next_sweep && !has_more) {
            remove_old_chunks(server);
            next_sweep = start + SWEEP_MILLISECONDS;
        }
        has_more |= joining_run(server);
        rest = (time_steady() - start) * REST_PER_WORK + (has_more ? 0 : IDLE_MILLISECONDS);
    }
    server->busy--;
}
