"""How each database spells what a rule needs. sqlglot does the quoting, and the functions' names."""

import re
from dataclasses import dataclass, replace

from sqlglot import Dialect, exp

from linklab.data.conditions.parsing import cited
from linklab.errors import InputError


@dataclass(frozen=True)
class Database:
    """The templates are for what sqlglot would write wrongly, or cannot know."""

    dialect: str | None
    title: str
    text: str | None = None
    """Any column as text."""
    exact: str = "{}"
    """Text that is compared letter for letter, whatever the column's collation."""
    prefix: str = ""
    """Of a string, so that it may hold any letter."""
    date: str | None = None
    """A day."""
    instant: str = "TIMESTAMP '{clock} {offset}'"
    """A moment in a zone."""
    zoned: str = "{}"
    """A column that is compared with such a moment."""
    may_lower_only_ascii: bool = False
    has_empty_text: bool = True
    casts_booleans: bool = True
    folds_names: bool = False
    """Whether a name that was created without quotes is then missed in its own case."""
    unquoted_names: bool = False
    """Whether her table was created so."""

    @property
    def keeps_zones(self) -> bool:
        return "{utc}" not in self.instant or "UTC" in self.instant

    def name(self, name: str) -> str:
        """Always in quotes, since it may be a keyword."""

        return self._sql(
            exp.to_identifier(self.folded(name) if self.unquoted_names else name, quoted=True)
        )

    def folded(self, name: str) -> str:
        """What it makes of a name without quotes, if the name can do without."""
        if not (self.folds_names and re.fullmatch(r"[^\W\d]\w*", name)):
            return name
        bare = exp.to_identifier(name, quoted=False)
        return str(Dialect.get_or_raise(self.dialect).normalize_identifier(bare).name)

    def string(self, text: str) -> str:
        return self.prefix + self._sql(exp.Literal.string(text))

    def as_text(self, sql: str) -> str:
        return self.text.format(sql) if self.text else self.cast(sql, "text")

    def cast(self, sql: str, kind: str) -> str:
        return self._sql(exp.cast(exp.Var(this=sql), kind))

    def day(self, text: str) -> str:
        return self.date.format(text) if self.date else self.cast(f"'{text}'", "date")

    def clock(self, text: str) -> str:
        if self.dialect == "oracle":  # a cast would go by the session's format
            return f"TIMESTAMP '{text}'"
        return self.as_clock(f"'{text}'")

    def as_clock(self, sql: str) -> str:
        if self.dialect == "sqlite":  # its DATETIME drops parts of a second
            return self.zoned.format(sql)
        return self.cast(sql, "datetime(6)" if self.dialect == "mysql" else "timestampntz")

    def between(self, mark: str, sql: str) -> str:
        """The text, with the mark at each end."""
        end = exp.Var(this=self.string(mark))
        start = exp.DPipe(this=end.copy(), expression=exp.Var(this=sql))
        return f"({self._sql(exp.DPipe(this=start, expression=end))})"

    def contains(self, sql: str, part: str) -> str:
        """By position, since each database escapes in LIKE in its own way."""
        if self.dialect is None:  # no such function is common to all
            escaped = re.sub(r"[!%_\[]", r"!\g<0>", part)
            return f"{sql} LIKE {self.string(f'%{escaped}%')} ESCAPE '!'"
        whole, sought = exp.Var(this=self.exact.format(sql)), exp.Var(this=self.string(part))
        return f"{self._sql(exp.StrPosition(this=whole, substr=sought))} > 0"

    def _sql(self, expression: exp.Expr) -> str:
        return expression.sql(self.dialect)


_JOINED_OFFSET = "TIMESTAMP '{clock}{offset}'"
_TIMESTAMPTZ = "CAST('{clock}{offset}' AS TIMESTAMPTZ)"
_AS_TIMESTAMPTZ = "CAST({} AS TIMESTAMPTZ)"
PLAIN = Database(None, "Plain SQL", instant="'{clock}{offset}'", may_lower_only_ascii=True)
_DATABASES = [
    Database("athena", "Athena"),
    Database("bigquery", "BigQuery", instant=_JOINED_OFFSET),
    Database(
        "clickhouse",
        "ClickHouse",
        instant="toDateTime64('{utc}', 3, 'UTC')",
        may_lower_only_ascii=True,
    ),
    Database("databricks", "Databricks", instant=_JOINED_OFFSET),
    Database("duckdb", "DuckDB", instant=_TIMESTAMPTZ, zoned=_AS_TIMESTAMPTZ),
    Database("hive", "Hive", instant="TIMESTAMP '{utc}'"),
    Database("mysql", "MySQL or MariaDB", exact="CAST({} AS BINARY)", instant="TIMESTAMP '{utc}'"),
    Database(
        "oracle",
        "Oracle",
        text="CAST({} AS VARCHAR2(4000))",
        date="DATE '{}'",
        has_empty_text=False,
        folds_names=True,
    ),
    Database(
        "postgres",
        "PostgreSQL",
        instant=_TIMESTAMPTZ,
        zoned=_AS_TIMESTAMPTZ,
        may_lower_only_ascii=True,  # in the locale C
        folds_names=True,
    ),
    Database("presto", "Presto"),
    Database("redshift", "Redshift", instant=_TIMESTAMPTZ, casts_booleans=False),
    Database(
        "snowflake",
        "Snowflake",
        instant="CAST('{clock} {offset}' AS TIMESTAMP_TZ)",
        folds_names=True,
    ),
    Database("spark", "Spark", instant=_JOINED_OFFSET),
    Database(
        "sqlite",
        "SQLite",
        instant="JULIANDAY('{clock}{offset}')",
        zoned="JULIANDAY({})",
        may_lower_only_ascii=True,
    ),
    Database("trino", "Trino"),
    Database(
        "tsql",
        "SQL Server",
        text="CAST({} AS NVARCHAR(MAX))",
        exact="{} COLLATE Latin1_General_100_BIN2",
        prefix="N",
        instant="CAST('{clock} {offset}' AS DATETIMEOFFSET)",
    ),
]
DIALECTS = {str(each.dialect): each for each in _DATABASES}
OTHER_NAMES = {"postgresql": "postgres", "mssql": "tsql", "sqlserver": "tsql", "mariadb": "mysql"}


def database_for(dialect: str | None, *, unquoted_names: bool = False) -> Database:
    if dialect is None:
        if unquoted_names:
            raise InputError("Each database treats unquoted names in its own way. Name a dialect.")
        return PLAIN
    name = OTHER_NAMES.get(str(dialect).lower(), str(dialect).lower())
    if name not in DIALECTS:
        raise InputError(f"There is no dialect {cited(name)}. Choose one of {', '.join(DIALECTS)}.")
    return replace(DIALECTS[name], unquoted_names=unquoted_names)
