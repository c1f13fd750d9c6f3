/* Dates in UTC. Times are milliseconds since 1970, and days are counted from then too. */
#ifndef SERVER_DATE_H
#define SERVER_DATE_H

#include "base/text.h"

#define DAY_MILLISECONDS ((int64_t)24 * 60 * 60 * 1000)

/* "2024-03-09" and "2024-03-09T17:05:00Z". */
char *date_of_day(struct pool *pool, int64_t day);
char *date_of_time(struct pool *pool, int64_t time);

/* Turns a member of each object of a list from a time into its text. */
void date_in_rows(struct pool *pool, json_t *rows, const char *key);

/* -1 if it is no date of the first form. */
int64_t date_to_day(struct pool *pool, const char *text);

#endif
