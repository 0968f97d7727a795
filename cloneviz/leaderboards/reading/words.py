"""What English headers say. Some can mean only one thing, and others are just a reason to ask."""

import re
from functools import lru_cache

DOWN = re.compile(
    r"[↓⬇▼⇩🔽]|\$?\\downarrow\$?|\(?(the )?(lower|smaller|less)( is| the|,)? better\)?",
    re.IGNORECASE,
)
UP = re.compile(
    r"[↑⬆▲⇧🔼]|\$?\\uparrow\$?|\(?(the )?(higher|larger)( is| the|,)? better\)?", re.IGNORECASE
)

# These can mean nothing else. The first ones are matched against the whole of a header's `core`.
MODEL = re.compile(
    r"((model|system|method|algorithm|engine|agent)s?|llms?|submission|modell|mod[eè]le|modelo|模型)"
    r"( (name|id|adapter))?"
)
TASK = re.compile(
    r"((eval\w* |test )?(task|data ?set|benchmark|scenario|subject|subset)s?|(game|env)s?|corpus"
    r"|corpora|eval(uation)?s?|test ?sets?|environments?|problems?|数据集)( (name|id))?"
)
SIZE = re.compile(
    r"((model|number of|num|n|total|active|activated) )?param(eter)?s?( (count|[bm]))?"
    r"|g?(flops|macs)|(model|img|image|batch) size|size [bm]|memory usage|embedding dim\w*"
    r"|max tokens|context (length|window)|crop pct|(release|submission) date|.* cut ?off"
)
RANK = re.compile(r"((avg|average|mean|overall|final|borda) )?rank(ing)?( (ub|final))?")
INDEX = re.compile(r"|pos(ition)?|place|no|nr|id|index|unnamed \d+")
AVERAGE = re.compile(r"(\w+ )?(w?avg|average)( (?!precision)\w+)?|mean|mean win rate|平均分?")
# The next ones are searched for in its `plain` form.
STANDARD_ERROR = re.compile(r"\b(se|sem|std ?err(or)?|standard error)\b")
OTHER_SPREAD = re.compile(r"\b(sd|std(ev|dev)?|(std|standard) dev\w*|(95 )?ci)\b")
BOUND = re.compile(r"\b(ci|ci95) (lo|low|lower|hi|high|upper)\b|\b(lower|upper) (ci|bound)\b")
LOWER_METRIC = re.compile(
    r"\b([wc]er|perplexity|ppl|n?r?mse|rmsd|mae|[sw]?mape|mase|crps|lpips|nll|bp[bc]|brier"
    r"|error rates?|bits per \w+|(absolute|squared|calibration) error|latency)\d*\b"
)
HIGHER_METRIC = re.compile(
    r"\b(acc|accuracy|f1|bleu|chrf|rouge|auc|auroc|map|ndcg|mrr|m?iou|psnr|ssim|recall|precision"
    r"|em|pass|correlation|reward|success|win rate|elo|rating)\d*\b"
)

# A task could have any of the rest in its name, so they count only if its values are odd too.
PERHAPS_TASK = re.compile(
    r"data|files?( ?name)?|.+ id|.*\b(task|data ?set|benchmark)s?|exams?|tests?|instances?"
    r"|(categor|domain|metric|skill|capabilit|language)(s|y|ies)?"
)
PERHAPS_SUMMARY = re.compile(
    r"\b(overall|averaged?|w?avg|mean|median|total|sum|aggregate|final|global|macro|all)\b"
    r"|^(\w+ )?(score|win ?rate)$|^(max|min|std|best|wins)$|总分"
)
PERHAPS_DETAIL = re.compile(
    r"\b(size|cost|price|time|duration|dim(ension)?s?|date|year|version|likes|downloads|votes|stars"
    r"|num|number|(seed|run|fold|trial|epoch|step|sample|shot|token|layer|point)s?|memory"
    r"|energy|speed|context|rank|count|length|len|diff|delta|change|gain|ratio)\b"
)
PERHAPS_COUNT = re.compile(r"#|(\b|_)(count|number|num)(\b|_)|^n([ _]|$)", re.IGNORECASE)
PERHAPS_LOWER = re.compile(
    r"\b(errors?|err|loss|regret|timing|(run ?)?time|cost|rank|[det]er|fid|fvd|ece|epe|msis|wql|rtf"
    r"|f[acnpr]r|[af]de|seconds|ms$)\d*\b"
)
SPEED = re.compile(
    r"\b(rtfx|fps|qps|throughput|speedup|(tok\w*|img|images|samples) (per )?s(ec\w*)?)\b"
)
# The shortest units must be in lower case, since "MedQA (US)" and "AP (S)" are not times.
RESOURCE = re.compile(
    r"[(\[]((?-i:[mnuµ]?s|h)|secs?|seconds|min|minutes|hours|usd|\$|kwh|kg|[mg]i?b)[)\]]"
    r"|\b(latency|rtfx?|fps|qps|throughput|speedup|(run|inference|train(ing)?|wall) ?time)\b"
    r"|\b(tok\w*|img|images|samples|it)( per |/)s(ec\w*)?\b",
    re.IGNORECASE,
)


@lru_cache(maxsize=2**15)
def task_name(header: str) -> str:
    """The header without its arrows."""
    name = UP.sub("", DOWN.sub("", header)).replace("\ufe0f", "")
    return " ".join(re.sub(r"\[ ?sort ?\]|\( ?\)", "", name).split()).removesuffix(" /")


@lru_cache(maxsize=2**15)
def plain(header: str) -> str:
    """In lower case, with one space between words."""
    return " ".join(re.findall(r"[^\W_]+", header)).lower()


@lru_cache(maxsize=2**15)
def core(header: str) -> str:
    """The plain form, without arrows or anything in brackets."""
    return plain(re.sub(r"\([^()]*\)", "", task_name(header)))


def arrow(text: str) -> int:
    """−1 if the text says that lower is better, 1 if it says that higher is, and otherwise 0."""
    return bool(UP.search(text)) - bool(DOWN.search(text))
