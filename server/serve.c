/* The server's start and end. */
#include "http/body.h"
#include "server.h"
#include "system/crypto.h"
#include "system/desktop.h"
#include "system/files.h"
#include "system/process.h"
#include "system/threads.h"
#include "team/team.h"
#include "work/workers.h"

#define SCRATCH_PREFIX "inquest-serve-"

enum {
    TICK_MILLISECONDS = 50,
    FIRST_PAGE_MILLISECONDS = 5 * 60 * 1000,
    NEXT_PAGE_MILLISECONDS = 5000, /* long enough to reload it */
    ENDING_MILLISECONDS = 3000,
    SPARE_WORKERS = 2,
    LONGEST_TOKEN = 256,
};

/* Also removes what servers that were killed have left there. */
static bool make_scratch(struct server *server, const char *parent) {
    struct pool *pool = &server->pool;
    const json_t *names = files_names(pool, parent);
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        if (bytes_start_with(bytes_of(name), SCRATCH_PREFIX) &&
            files_is_abandoned(pool_format(pool, "%s/%s/held", parent, name)))
            files_remove(pool_format(pool, "%s/%s", parent, name));
    }
    server->scratch = pool_format(pool, "%s/" SCRATCH_PREFIX "%s", parent, crypto_random(pool));
    if (pool_keep(pool, json_string(server->scratch)) && files_make_folder(server->scratch, false) &&
        files_hold(pool_format(pool, "%s/held", server->scratch)))
        return true;
    complain(pool_format(pool, "no folder can be made in %s", parent));
    return false;
}

/* It stands in an address and in a cookie as it is. */
static bool choose_token(struct server *server) {
    static const char allowed[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~+/=";
    const char *token = process_variable(&server->pool, "INQUEST_TOKEN");
    server->token = token ? token : crypto_random(&server->pool);
    if (!token || (!token[strspn(token, allowed)] && strlen(token) <= LONGEST_TOKEN))
        return true;
    complain("INQUEST_TOKEN may have only letters, digits and -._~+/=, and at most 256 of them");
    return false;
}

static const char *own_address(struct server *server) {
    const char *host = server->settings.address;
    host = text_is(host, "0.0.0.0") ? "127.0.0.1" : text_is(host, "[::]") ? "[::1]" : host;
    return pool_format(&server->pool, "http://%s:%d", host, server->port);
}

static const char *public_address(struct server *server) {
    const char *url = server->settings.url;
    if (!url)
        return own_address(server);
    return text_clean(&server->pool, bytes_of(url), strlen(url) - (url[strlen(url) - 1] == '/'));
}

static const char *address_with(struct server *server, const char *token) {
    const char *url = pool_format(&server->pool, "%s/?token=", own_address(server));
    for (size_t length = 0; *token; token += length + (token[length] == '+')) {
        length = strcspn(token, "+");
        url = pool_format(&server->pool, "%s%.*s%s", url, (int)length, token, token[length] ? "%2B" : "");
    }
    return url;
}

static void wait_for_end(struct server *server) {
    int64_t end = time_steady() + FIRST_PAGE_MILLISECONDS;
    while (!process_is_asked_to_end() && (!server_ends_with_page(server) || time_steady() < end)) {
        thread_sleep(TICK_MILLISECONDS);
        if (server->pages)
            end = time_steady() + NEXT_PAGE_MILLISECONDS;
    }
}

static bool run(struct server *server) {
    struct settings *settings = &server->settings;
    if (!settings->names_cache)
        list_add(settings->library,
                 json_pack("[ss+]", "cache", server->team ? settings->data : server->scratch, "/cache"));
    server->workers = workers_create(settings->library, (size_t)settings->jobs + SPARE_WORKERS,
                                     (uint64_t)settings->memory_limit * MIB, settings->time_limit);
    /* Other users can read a browser's command line, so that gets a ticket in place of the token. */
    const char *ticket = settings->opens ? crypto_random(&server->pool) : NULL;
    atomic_store(&server->ticket, ticket);
    server->port = request_listen(settings->address, (int)settings->port, routes_handle, server);
    if (!server->port)
        return false;
    server->address = public_address(server);
    server->is_ready = true;
    if (server->team)
        team_start_threads(server);
    (void)printf("%s\n", address_with(server, server->token));
    (void)fflush(stdout);
    if (ticket)
        desktop_open_browser(address_with(server, ticket));
    wait_for_end(server);
    return true;
}

/* civetweb's threads are left to end with the process: to stop them would take seconds. */
static void finish(struct server *server) {
    server->is_ending = true;
    if (server->workers)
        workers_stop(server->workers);
    if (server->team)
        queue_wake(server);
    for (int64_t end = time_steady() + ENDING_MILLISECONDS; server->busy && time_steady() < end;)
        thread_sleep(TICK_MILLISECONDS / 5);
    if (server->team)
        database_close(server->team->database);
    files_let_go();
    files_remove(server->scratch);
}

int serve(const struct serve_setting *settings, size_t setting_count, const char *const *paths, size_t path_count) {
    static struct server server;
    must_for_json();
    server.paths = pool_keep(&server.pool, json_array());
    for (size_t i = 0; i < path_count; i++)
        list_add(server.paths, json_string(text_clean(&server.pool, bytes_of(paths[i]), SIZE_MAX)));
    if (!settings_read(&server.pool, settings, setting_count, &server.settings) || !choose_token(&server))
        return EXIT_WRONG_USAGE;
    if (server.settings.copy_to)
        return team_copy(&server);
    process_catch_ending();
    if (server.settings.data && !team_open(&server))
        return EXIT_FAILED;
    /* A team's uploads are moved from there to their places, so it is on their disk. */
    if (!make_scratch(&server, server.team ? team_path(&server, &server.pool, "incoming", NULL)
                                           : files_temporary_folder(&server.pool)))
        return EXIT_FAILED;
    bool has_served = run(&server);
    finish(&server);
    return has_served ? 0 : EXIT_FAILED;
}
