"""What English headers suggest.

A few headers can mean only one thing, and those decide. All the others are ordinary words, which a
task could have in its name too. Such a word counts only if the values agree with it.
"""

import re
from functools import lru_cache

DOWN = re.compile(
    r"[↓⬇▼⇩🔽]|\$?\\downarrow\$?|\(?(the )?(lower|smaller|less)( is| the|,)? better\)?",
    re.IGNORECASE,
)
UP = re.compile(
    r"[↑⬆▲⇧🔼]|\$?\\uparrow\$?|\(?(the )?(higher|larger)( is| the|,)? better\)?", re.IGNORECASE
)

# These are matched against the whole of a header's `core`.
MODEL = re.compile(
    r"((model|system|method|algorithm|engine|agent)s?|llms?|submission|modell|mod[eè]le|modelo|模型)"
    r"( (name|id|adapter))?"
)
TASK = re.compile(
    r"((eval\w* |test )?(task|data ?set|benchmark|scenario|subject|subset)s?|(game|env)s?|corpus"
    r"|corpora|eval(uation)?s?|test ?sets?|environments?|problems?|数据集)( (name|id))?"
)
PERHAPS_TASK = re.compile(r"data|(categor|domain|metric|skill|capabilit|language)(s|y|ies)?")
SPREAD = re.compile(
    r"(?!.*test std)(.* )?(std(ev|dev|err)?|(std|standard) (dev|err)\w*|95 ci)( none)?|.* stderr .*"
)
SIZE = re.compile(
    r"((model|number of|num|n|total|active|activated) )?param(eter)?s?( (count|[bm]))?"
    r"|g?(flops|macs)|(model|img|image|batch) size|size [bm]|memory usage|embedding dim\w*"
    r"|max tokens|context (length|window)|(release|submission) date|.* cut ?off"
    r"|.*(max|possible) (points|score)"
)
RANK = re.compile(r"((avg|average|mean|overall|final|borda) )?rank(ing)?( (ub|final))?")
INDEX = re.compile(r"|pos(ition)?|place|no|nr|id|index|unnamed \d+")
# Few tasks have one of the next names, but many have one of those after them.
PROBABLY_DETAIL = re.compile(
    r"size|cost|price|time|duration|dim(ension)?s?|date|year|version|(hub )?likes|downloads|votes"
    r"|stars|wins|n|(n |num |few |zero )?(seed|run|fold|trial|epoch|step|sample|shot)s?"
)
PERHAPS_DETAIL = re.compile(
    PROBABLY_DETAIL.pattern + r"|memory|energy|speed|context|\w+ rank(ing)?"
    r"|(n|num|number of|no of) .*|(.* )?(size|count|length|len|resolution|tokens|layers)"
    r"|(.* )?(diff|delta|change|gain|improvement)( (vs|over) .*)?"
)
BARE_ERROR = re.compile(r"err|error|loss|regret")
_SCORE = r"score|acc|accuracy|all|wer|cer|r?mse|mae|s?mape|mase|f1|win ?rate"
_SUMMARY = r"w?avg|average|overall|mean|median|total|sum|aggregate|final|global|macro|weighted"
CERTAIN_SUMMARY = re.compile(
    rf"(({_SCORE}) )?(w?avg|average)( ({_SCORE}))?|mean win rate|平均分?|总分"
)
LIKELY_SUMMARY = re.compile(
    rf"overall|total|score|win ?rate|({_SUMMARY}|{_SCORE})( ({_SUMMARY}|{_SCORE}))* ({_SUMMARY})"
    rf"|({_SUMMARY})( ({_SUMMARY}|{_SCORE}))+"
)

# These are searched for anywhere in a header's `plain` form.
SUMMARY_WORD = re.compile(
    rf"^({_SUMMARY})$|\b(overall|averaged?|avg|mean|total)\b"
    r"(?! (average )?(precision|io ?u|ap|reciprocal|per class|abs|sq))"
)
LOWER_METRIC = re.compile(
    r"\b([wc]er|perplexity|ppl|n?r?mse|rmsd|mae|[sw]?mape|mase|msis|crps|wql|fvd|lpips|nll|bp[bc]"
    r"|brier|error rates?|bits per \w+|(absolute|squared|calibration) error)\d*\b"
    r"|\b([det]er|fid|ece|epe)\d*( score)?$|^nd$"
    r"|^((test|val\w*|train\w*|mean|avg|average|top ?\d|log) )*(err|error|loss|regret)$"
)
PERHAPS_LOWER = re.compile(r"\b(errors?|err|loss|regret|timing|time|cost)\b")
HIGHER_METRIC = re.compile(
    r"\b(acc|accuracy|f1|bleu|chrf|rouge|auc|auroc|map|ndcg|mrr|m?iou|psnr|ssim|recall|precision"
    r"|em|pass|correlation|reward|success|win rate|elo|rating)\d*\b"
)
SPEED = re.compile(
    r"\b(rtfx|fps|qps|throughput|speedup|(tok\w*|img|images|samples|it) (per )?s(ec\w*)?)$"
)
# The shortest units must be in lower case, since "MedQA (US)" and "ViT (H)" are not times.
_UNIT = r"(?-i:[mnuµ]?s|h)|secs?|seconds|min|minutes|hours|usd|\$|kwh|kg|[mg]i?b"
_COST = re.compile(
    rf"[(\[]({_UNIT})[)\]]|\b(time|cost|price|memory|energy|v?ram)\b.*(\b({_UNIT})$|\$)"
    r"|\b(latency|rtf|co[2₂] \w+|(run|inference|train(ing)?|wall|eval\w*) ?time)\W*$",
    re.IGNORECASE,
)
MODEL_NAME = re.compile(
    r"(?<![a-z\d.])(\d+x)?\d+(\.\d+)?[bm]\b|gpt|llama|bert|resnet|mistral|qwen|claude|gemini|gemma"
    r"|whisper|yolo|xgboost|lstm|transformer|\b(ours|baselines?|vit|t5|svm|dqn|ppo|arima|mlp|cnn)\b",
    re.IGNORECASE,
)


@lru_cache(maxsize=2**15)
def task_name(header: str) -> str:
    """The header without its arrows."""
    name = UP.sub("", DOWN.sub("", header)).replace("\ufe0f", "")
    return " ".join(re.sub(r"\[ ?sort ?\]|\( ?\)", "", name).split())


def plain(header: str) -> str:
    """In lower case, with one space between words."""
    return " ".join(re.findall(r"[^\W_]+", header)).lower()


@lru_cache(maxsize=2**15)
def core(header: str) -> str:
    """The plain form, without arrows or anything in brackets."""
    return plain(re.sub(r"\([^()]*\)", "", task_name(header)))


def is_cost(header: str) -> bool:
    """Whether this is surely a time or a cost, as in "Latency" or "Memory (GB)"."""
    found = _COST.search(task_name(header).replace("_", " "))
    return bool(found) and not HIGHER_METRIC.search(plain(header))


def is_detail(header: str) -> bool:
    """Whether this could be a detail of the models, such as "Params" or "Context"."""
    return any(pattern.fullmatch(core(header)) for pattern in (SIZE, PERHAPS_DETAIL))
