"""What English headers suggest. No list is complete, so the values have their say too."""

import re
from functools import lru_cache

DOWN = re.compile(
    r"[↓⬇▼⇩🔽]|\$?\\downarrow\$?|\(?(the )?(lower|smaller|less)( is| the|,)? better\)?",
    re.IGNORECASE,
)
UP = re.compile(
    r"[↑⬆▲⇧🔼]|\$?\\uparrow\$?|\(?(the )?(higher|larger)( is| the|,)? better\)?", re.IGNORECASE
)
_AVERAGE = "overall|average|avg|mean|median|total|aggregate|final|global|macro|weighted"

# A header is of a kind if the whole of it fits, but for anything in brackets.
_KINDS = {
    "model": r"((model|system|method|algorithm)s?|submission|modell|mod[eè]le|modelo|模型)"
    r"( (name|id|adapter))?",
    "task": r"((eval\w* |test )?(task|data ?set|benchmark|scenario|subject|subset)s?"
    r"|(game|language|env)s?|eval(uation)?s?|corpus|corpora|test ?sets?|environments?|problems?"
    r"|数据集)( (name|id))?",
    "rank": r"(?!.*reciprocal)(\w+ )?rank(ing)?( (diff|change|delta|ub))?",
    "index": r"|pos(ition)?|place|no|nr|id|index|unnamed \d+",
    "average": rf"({_AVERAGE})( ({_AVERAGE}|score|win rate|accuracy|acc|all))*|sum|平均分?|总分",
    "spread": r"(.* )?(std(ev|dev|err)?|(std|standard) (dev|err)\w*|95 ci)( none)?|.* stderr .*"
    r"|max(imum)?|min(imum)?",
    "size": r"((model|number of|num|n|total|active|activated) )?(size|param(eter)?s?)"
    r"( (count|[bm]|gb))?|memory( usage)?|(embedding )?dim(ension)?s?|max tokens"
    r"|context( (length|window))?|g?flops|g?macs",
    "detail": r"(release|submission)( date)?|date|version|hub|url|licen[cs]e|throughput|cost|price"
    r"|.*\bcut ?off",
    "count": r"year|(hub )?likes|downloads|votes|stars|seeds?|runs?|folds?|trials?|epochs?|steps?"
    r"|wins|((n|num|few|zero) )?shots?|(n|num|number of|no of) .*|n|count|samples",
}

# A quick first test of the two kinds that a row of models may be.
SUMMARY = re.compile(rf"{_AVERAGE}|sum|std|standard|95|max|min|score|win|平均|总")  # In lower case.

# These may stand anywhere in a header.
AVERAGE_WORD = re.compile(r"\b(overall|averaged?|avg|mean|total)\b")
METRIC_AVERAGE = re.compile(r"(average|avg|mean) (precision|io ?u|ap|reciprocal|per class|abs|sq)")
LOWER_METRIC = re.compile(
    r"\b([wcdet]er|errors?(?! (detect|correct|analy|bar))( rates?)?|err|loss|perplexity|ppl|r?mse"
    r"|rmsd|mae|s?mape|mase|crps|wql|fid|fvd|lpips|ece|nll|bp[bc]"
    r"|bits per \w+|brier|regret|epe)\d*\b"
)
HIGHER_METRIC = re.compile(
    r"\b(acc|accuracy|f1|bleu|chrf|rouge|auc|auroc|map|ndcg|mrr|m?iou|psnr|ssim|recall|precision"
    r"|em|pass|correlation|reward|success|win rate)\d*\b"
)
TIME_OR_COST = re.compile(
    r"\b(latency|(run|inference|train(ing)?|wall|eval\w*|total) ?time|time$|duration|cost|price|co2"
    r"|energy|v?ram|memory|rtf|ms|secs?|seconds|minutes|hours|usd|kwh|[mg]i?b)\b"
)
SPEED = re.compile(
    r"\b(rtfx|fps|qps|throughput|speed(up)?|(tok\w*|img|images|samples|it) (per )?s(ec\w*)?)\b"
)
SETTING = re.compile(
    r"\b(size|param\w*|count|length|len|resolution|tokens|layers|rank|batch|diff)\b"
)
DIFFERENCE = re.compile(r"^(Δ|∆|delta\b|diff\b|gain\b|improv|rel\w* (gain|improv))", re.IGNORECASE)
MODEL_NAME = re.compile(
    r"(?<![a-z\d.])(\d+x)?\d+(\.\d+)?[bm]\b|gpt|llama|bert|resnet|mistral|qwen|claude|gemini|gemma"
    r"|whisper|yolo|xgboost|lstm|transformer|\b(ours|baseline|vit|t5|svm|dqn|ppo|arima)\b",
    re.IGNORECASE,
)


def task_name(header: str) -> str:
    """The header without its arrows."""
    name = UP.sub("", DOWN.sub("", header)).replace("\ufe0f", "")
    return " ".join(re.sub(r"\[ ?sort ?\]|\( ?\)", "", name).split())


def plain(header: str) -> str:
    """In lower case, with one space between words."""
    header = re.sub(r"(?<=\s)[(\[](s|min|h)[)\]]", "seconds", header.replace("₂", "2"))
    return " ".join(re.findall(r"[^\W_]+", header)).lower()


@lru_cache(maxsize=2**15)
def kind(header: str) -> str | None:
    name = task_name(header)
    if re.fullmatch(r"\W*(score|win( ?rate)?)\W*", name, re.IGNORECASE):  # Unlike "Score (MMLU)".
        return "average"
    words = plain(re.sub(r"\([^()]*\)", "", name))
    found = next((k for k, pattern in _KINDS.items() if re.fullmatch(pattern, words)), None)
    return found or ("count" if name.startswith("#") else None)
