#include <sqlite3.h>
#include <stdio.h>

static int show(void *unused, int count, char **values, char **names)
{
    for (int i = 0; i < count; i++)
        printf("%s=%s\n", names[i], values[i]);
    return 0;
}

int main(void)
{
    sqlite3 *database;
    sqlite3_open(":memory:", &database);
    return sqlite3_exec(database,
                        "create table t(n); with recursive c(n) as (select 1 union all select n + 1"
                        " from c where n < 1000) insert into t select n from c;"
                        "select sum(n) total, printf('%.2f', avg(n)) mean from t",
                        show, NULL, NULL);
}
