#include "base/date.h"

#include <stdlib.h>

enum {
    FIRST_YEAR = 1970,
    LAST_YEAR = 9999,
};

static int days_in_month(int year, int month) {
    static const int days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    return days[month] + (month == 1 && year % 4 == 0 && (year % 100 || year % 400 == 0));
}

static int days_in_year(int year) {
    return 365 - 28 + days_in_month(year, 1);
}

char *date_of_day(struct pool *pool, int64_t day) {
    int year = FIRST_YEAR;
    int month = 0;
    for (; day >= days_in_year(year) && year < LAST_YEAR; year++)
        day -= days_in_year(year);
    for (; month < 11 && day >= days_in_month(year, month); month++)
        day -= days_in_month(year, month);
    return pool_format(pool, "%04d-%02d-%02d", year, month + 1, (int)day + 1);
}

char *date_of_time(struct pool *pool, int64_t time) {
    int seconds = (int)(time % DAY_MILLISECONDS / 1000);
    return pool_format(pool, "%sT%02d:%02d:%02dZ", date_of_day(pool, time / DAY_MILLISECONDS), seconds / 3600,
                       seconds / 60 % 60, seconds % 60);
}

int64_t date_to_day(struct pool *pool, const char *text) {
    if (strlen(text) != strlen("2024-03-09") || text[strspn(text, "0123456789-")])
        return -1;
    long year = strtol(text, NULL, 10);
    long month = strtol(text + strlen("2024-"), NULL, 10);
    int64_t day = strtol(text + strlen("2024-03-"), NULL, 10) - 1;
    if (year > LAST_YEAR)
        return -1;
    for (int earlier = FIRST_YEAR; earlier < year; earlier++)
        day += days_in_year(earlier);
    for (int earlier = 0; earlier < month - 1 && earlier < 12; earlier++)
        day += days_in_month((int)year, earlier);
    return day >= 0 && strcmp(date_of_day(pool, day), text) == 0 ? day : -1;
}

void date_in_rows(struct pool *pool, json_t *rows, const char *key) {
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_t *row = json_array_get(rows, i);
        member_set(row, key, json_string(date_of_time(pool, member_number(row, key))));
    }
}
