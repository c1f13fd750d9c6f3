#include "base/calendar.h"

#include "base/ascii.h"

#include <inttypes.h>

enum {
    SECONDS_PER_DAY = 86400,
    DAYS_PER_400_YEARS = 146097,
};

unsigned calendar_days_in_month(uint64_t year, unsigned month) {
    static const uint8_t days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    bool leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    return days[month] + (month == 1 && leap ? 1U : 0U);
}

static uint64_t days_in_year(uint64_t year) {
    return 365 - 28 + calendar_days_in_month(year, 1);
}

const char *calendar_date_text(struct arena *arena, uint64_t seconds) {
    uint64_t days = seconds / SECONDS_PER_DAY;
    uint64_t year = 1970 + days / DAYS_PER_400_YEARS * 400;
    uint64_t day = days % DAYS_PER_400_YEARS;
    unsigned month = 0;
    while (day >= days_in_year(year))
        day -= days_in_year(year++);
    while (day >= calendar_days_in_month(year, month))
        day -= calendar_days_in_month(year, month++);
    return arena_printf(arena, "%04" PRIu64 "-%02u-%02u", year, month + 1, (unsigned)day + 1);
}

const char *calendar_time_text(struct arena *arena, uint64_t seconds) {
    unsigned of_day = (unsigned)(seconds % SECONDS_PER_DAY);
    return arena_printf(arena, "%sT%02u:%02u:%02uZ", calendar_date_text(arena, seconds), of_day / 3600,
                        of_day / 60 % 60, of_day % 60);
}

uint64_t calendar_from_filetime(uint64_t filetime) {
    const uint64_t ticks_per_second = 10000000;
    const uint64_t seconds_from_1601_to_1970 = 11644473600;
    uint64_t seconds = filetime / ticks_per_second;
    return seconds > seconds_from_1601_to_1970 ? seconds - seconds_from_1601_to_1970 : 0;
}

struct optional calendar_from_parts(uint64_t year, uint64_t month, uint64_t day, uint64_t hour, uint64_t minute,
                                    uint64_t second) {
    if (year < 1970 || year > 9999 || month < 1 || month > 12 || day < 1 || day > 31 || hour > 23 || minute > 59 ||
        second > 60)
        return (struct optional){0};
    /* Years that start in March end with their leap day. */
    const uint64_t days_before_1970 = 719468;
    year -= month <= 2;
    uint64_t day_of_year = (153 * ((month + 9) % 12) + 2) / 5 + day - 1;
    uint64_t days = year * 365 + year / 4 - year / 100 + year / 400 + day_of_year - days_before_1970;
    return optional_of(((days * 24 + hour) * 60 + minute) * 60 + second);
}

struct optional calendar_from_time_text(const char *text) {
    static const char shape[] = "0000-00-00T00:00:00";
    uint64_t parts[6] = {0};
    for (size_t at = 0, part = 0; shape[at]; at++) {
        if (!text || (shape[at] == '0' ? !ascii_is_digit(text[at]) : text[at] != shape[at]))
            return (struct optional){0};
        if (shape[at] == '0')
            parts[part] = parts[part] * 10 + (uint64_t)(text[at] - '0');
        else
            part++;
    }
    return calendar_from_parts(parts[0], parts[1], parts[2], parts[3], parts[4], parts[5]);
}
