#include "team/date.h"

#include "system/threads.h"

#include <stdlib.h>

static char *format_time(struct pool *pool, const char *pattern, int64_t time) {
    char text[sizeof "2024-03-09T17:05:00Z"];
    struct tm parts;
    return pool_format(pool, "%s",
                       time_split(time, &parts) && strftime(text, sizeof text, pattern, &parts) ? text : "");
}

char *date_of_day(struct pool *pool, int64_t day) {
    return format_time(pool, "%Y-%m-%d", day * DAY_MILLISECONDS);
}

char *date_of_time(struct pool *pool, int64_t time) {
    return format_time(pool, "%Y-%m-%dT%H:%M:%SZ", time);
}

int64_t date_to_day(struct pool *pool, const char *text) {
    if (strlen(text) != strlen("2024-03-09") || text[strspn(text, "0123456789-")] || text[strlen("2024")] != '-')
        return -1;
    int64_t day = time_of_date((int)strtol(text, NULL, 10), (int)strtol(text + strlen("2024-"), NULL, 10),
                               (int)strtol(text + strlen("2024-03-"), NULL, 10)) /
                  DAY_MILLISECONDS;
    return day >= 0 && strcmp(date_of_day(pool, day), text) == 0 ? day : -1;
}

void date_in_rows(struct pool *pool, json_t *rows, const char *key) {
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_t *row = json_array_get(rows, i);
        member_set(row, key, json_string(date_of_time(pool, member_number(row, key))));
    }
}
