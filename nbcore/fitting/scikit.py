"""scikit-learn's conventions for an estimator. It is imported only inside the methods that it alone calls."""

from copy import deepcopy
from dataclasses import fields
from typing import Any, Self

from nbcore.errors import InputError
from nbcore.messages import message, quoted


class ScikitConventions:
    """For a dataclass whose fields are its arguments.

    >>> from nbcore import NaiveBayes
    >>> NaiveBayes().set_params(alpha=2)
    NaiveBayes(alpha=2)
    """

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The arguments, by name.

        >>> from nbcore import NaiveBayes
        >>> NaiveBayes(alpha=2).get_params()["alpha"]
        2
        """
        return {field.name: getattr(self, field.name) for field in fields(self)}  # type: ignore[arg-type]

    def set_params(self, **params: Any) -> Self:
        """Change arguments in place, for the next fit.

        >>> from nbcore import NaiveBayes
        >>> NaiveBayes().set_params(alpha=2).alpha
        2
        """
        unknown = sorted(params.keys() - self.get_params().keys())
        if unknown:
            raise InputError(
                message(
                    "{model} has no argument {name}.",
                    model=type(self).__name__,
                    name=quoted(unknown[0]),
                )
            )
        vars(self).update(params)
        return self

    def __repr__(self) -> str:
        changed = [f"{k}={v!r}" for k, v in self.get_params().items() if repr(v) != repr(getattr(type(self), k))]
        return f"{type(self).__name__}({', '.join(changed)})"

    def set_fit_request(self, *, sample_weight: bool | str | None) -> Self:
        """Under metadata routing, whether `fit` wants the row weights, or the name under which they come."""
        self._fit_request = sample_weight
        return self

    def set_score_request(self, *, sample_weight: bool | str | None) -> Self:
        """The same for `score`."""
        self._score_request = sample_weight
        return self

    def get_metadata_routing(self) -> Any:
        """What `set_fit_request` and `set_score_request` asked for."""
        from sklearn.utils.metadata_routing import MetadataRequest

        request = MetadataRequest(owner=type(self).__name__)
        request.fit.add_request(param="sample_weight", alias=getattr(self, "_fit_request", None))
        request.score.add_request(param="sample_weight", alias=getattr(self, "_score_request", None))
        return request

    def __sklearn_clone__(self) -> Self:
        clone = type(self)(**deepcopy(self.get_params()))
        vars(clone).update({name: value for name, value in vars(self).items() if name.endswith("_request")})
        return clone

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "prior_")

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, InputTags, Tags, TargetTags

        inputs = InputTags(sparse=True, categorical=True, string=True, allow_nan=True)
        return Tags("classifier", TargetTags(required=True), classifier_tags=ClassifierTags(), input_tags=inputs)
