"""Which provider gives which fact."""

from collections.abc import Iterator, Mapping

from i2vcli import registry
from i2vcli.errors import UsageError, suggest
from i2vcli.facts.provider import FactInfo, FactProvider
from i2vcli.names import canonical


class Catalogue:
    """`options` are by the provider's name. Each also gets those of `offered` that it takes."""

    def __init__(self, options: Mapping[str, Mapping[str, object]] = {}, **offered: object) -> None:
        self._options, self._offered = options, offered
        self._classes = dict(registry.working(FactProvider))
        self._built: dict[str, FactProvider] = {}
        for name in options.keys() - self._classes.keys():
            raise UsageError(
                f'fact_options: unknown provider "{name}". {suggest(name, self._classes)}'
            )
        declared = [
            (canonical(fact), name, info)
            for name, provider in self._classes.items()
            for fact, info in provider.declare(name).items()
        ]
        declared.sort(key=lambda row: row[2].reserved)  # No plugin takes over a reserved name.
        self._facts = {fact: (name, info) for fact, name, info in declared}

    def names(self) -> set[str]:
        return {name for name in self._facts if not name.endswith(".")}

    def info(self, fact: str) -> FactInfo | None:
        found = self._declared(fact)
        return found[1] if found else None

    def provider(self, fact: str) -> FactProvider:
        found = self._declared(fact)
        assert found
        return self._build(found[0])

    def has_model(self, fact: str) -> bool:
        found = self._declared(fact)
        return bool(found and self._classes[found[0]].has_model)

    def with_models(self) -> Iterator[FactProvider]:
        return (self._build(name) for name, kind in self._classes.items() if kind.has_model)

    def _declared(self, fact: str) -> tuple[str, FactInfo] | None:
        prefix, dot, _ = fact.partition(".")
        return self._facts.get(fact) or (self._facts.get(prefix + dot) if dot else None)

    def _build(self, name: str) -> FactProvider:
        if name not in self._built:
            options = self._options.get(name, {})
            self._built[name] = registry.create(FactProvider, name, options, **self._offered)
        return self._built[name]
