/* A team's tokens. They are random, so a plain digest is enough to store. */
#include "access.h"
#include "http/body.h"
#include "system/crypto.h"
#include "system/threads.h"
#include "team/date.h"
#include "team/team.h"

enum {
    LONGEST_NAME = 100
};

static const struct {
    const char *name;
    int rights;
} roles[] = {
    {"upload", RIGHT_UPLOAD}, {"symbols", RIGHT_SYMBOLS}, {"read", RIGHT_READ}, {"triage", RIGHT_READ | RIGHT_TRIAGE},
    {"admin", RIGHTS_ALL},
};

static int rights_of(const char *role) {
    for (size_t i = 0; role && i < COUNT_OF(roles); i++)
        if (strcmp(role, roles[i].name) == 0)
            return roles[i].rights;
    return RIGHT_NONE;
}

int tokens_rights(const struct server *server, struct pool *pool, const char *token) {
    struct db db = db_take(server->team->database, pool);
    const json_t *row =
        SQL_ROW(&db, "SELECT role FROM tokens WHERE sha256 = $1 AND revoked = 0", crypto_sha256(pool, bytes_of(token)));
    return db_finish(&db) ? rights_of(member_text(row, "role")) : -1;
}

/* A revoked key counts, so that to revoke the last one does not let everybody in. */
bool tokens_guard_intake(struct db *db) {
    return json_array_size(db_run(db, "SELECT 1 FROM tokens WHERE role = 'upload' LIMIT 1")) != 0;
}

void tokens_list(struct server *server, struct request *request) {
    struct pool *pool = &request->pool;
    struct db db = db_take(server->team->database, pool);
    json_t *tokens = db_run(&db, "SELECT id, name, role, made FROM tokens WHERE revoked = 0 ORDER BY made");
    date_in_rows(pool, tokens, "made");
    team_reply(request, &db, pool_keep(pool, json_pack("{sO}", "tokens", tokens)));
}

void tokens_make(struct server *server, struct request *request) {
    struct pool *pool = &request->pool;
    const json_t *body = body_json(request);
    const char *name = text_clean(pool, bytes_of(member_text(body, "name")), LONGEST_NAME);
    const char *role = member_text(body, "role");
    if (!*name || !rights_of(role)) {
        if (body)
            reply_error(request, 400, "bad-request",
                        "A token needs a name, and a role: upload, symbols, read, triage or admin.");
        return;
    }
    const char *id = crypto_random(pool);
    const char *token = crypto_random(pool);
    struct db db = db_take(server->team->database, pool);
    db_begin(&db, DB_ADDING);
    SQL_DO(&db, "INSERT INTO tokens VALUES ($1, $2, $3, $4, $5, 0)", id, name, role,
           crypto_sha256(pool, bytes_of(token)), time_now());
    team_reply(request, &db, pool_keep(pool, json_pack("{ssss}", "id", id, "token", token)));
}

void tokens_revoke(struct server *server, struct request *request) {
    struct db db = db_take(server->team->database, &request->pool);
    db_begin(&db, DB_ADDING);
    team_reply(
        request, &db,
        SQL_ROW(&db, "UPDATE tokens SET revoked = $2 WHERE id = $1 RETURNING id", request->matched[0], time_now()));
}
