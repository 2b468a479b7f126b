"""The PyTorch baseline for peer.rs. Reads ./job.json, and prints its measurements as JSON."""

import json
import random
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
import transformers
from tokenizers import BertWordPieceTokenizer

JOB = json.loads(Path("job.json").read_text(encoding="utf-8"))
DEVICE = torch.device(JOB["device"])
BATCH_SIZE = 32
BATCHES_PER_BUCKET = 8
CLASS_COUNT = 4


def save_untrained_encoder() -> None:
    """Saves BERT-base with random weights, which runs as fast as the pretrained model."""
    transformers.BertModel(transformers.BertConfig()).save_pretrained("untrained")
    tokenizer = BertWordPieceTokenizer()
    tokenizer.train_from_iterator(JOB["texts"], vocab_size=30000)
    tokenizer.save_model("untrained")


def measure_min_seconds(function: Callable[[], None]) -> float:
    """Returns the shortest duration of `repetition_count` calls to `function`."""
    durations = []
    for _ in range(JOB["repetition_count"]):
        start_time = time.perf_counter()
        function()
        if DEVICE.type == "cuda":
            torch.cuda.synchronize()
        durations.append(time.perf_counter() - start_time)
    return min(durations)


class BaselineClassifier:
    """The teacher's encoder with mean pooling and a linear head, as in lexmote."""

    def __init__(self, *, use_bf16: bool, sort_by_length: bool) -> None:
        self.tokenizer = transformers.PreTrainedTokenizerFast(
            tokenizer_file="teacher/tokenizer.json"
        )
        self.encoder = transformers.AutoModel.from_pretrained("teacher").to(DEVICE)
        self.head = torch.nn.Linear(self.encoder.config.hidden_size, CLASS_COUNT).to(DEVICE)
        self.use_bf16 = use_bf16
        self.sort_by_length = sort_by_length

    def create_batches(
        self, texts: list[str], bucket_size: int, batch_size: int
    ) -> list[list[list[int]]]:
        """Returns batches of token IDs. Any sorting is within buckets of `bucket_size` texts."""
        sequences = self.tokenizer(texts, truncation=True, max_length=256)["input_ids"]
        if self.sort_by_length:
            bucket_offsets = range(0, len(sequences), bucket_size)
            buckets = [sequences[offset : offset + bucket_size] for offset in bucket_offsets]
            sequences = [sequence for bucket in buckets for sequence in sorted(bucket, key=len)]
        batch_offsets = range(0, len(sequences), batch_size)
        return [sequences[offset : offset + batch_size] for offset in batch_offsets]

    def compute_logits(self, batch: list[list[int]]) -> Any:
        max_length = max(map(len, batch))
        padded_batch = [sequence + [0] * (max_length - len(sequence)) for sequence in batch]
        input_ids = torch.tensor(padded_batch, device=DEVICE)
        lengths = torch.tensor([[len(sequence)] for sequence in batch], device=DEVICE)
        mask = torch.arange(max_length, device=DEVICE) < lengths
        hidden_states = self.encoder(input_ids=input_ids, attention_mask=mask).last_hidden_state
        return self.head((hidden_states * mask[..., None]).sum(1) / lengths)

    def quantize(self) -> None:
        """Converts the encoder's linear layers to dynamically quantized int8."""
        self.encoder = torch.ao.quantization.quantize_dynamic(self.encoder, {torch.nn.Linear})

    def run_inference(self) -> None:
        if self.use_bf16:
            self.encoder.bfloat16()
            self.head.bfloat16()
        self.encoder.eval()
        batch_size = BATCH_SIZE if DEVICE.type == "cpu" else 256
        with torch.inference_mode():
            batches = self.create_batches(JOB["texts"], len(JOB["texts"]), batch_size)
            torch.cat([self.compute_logits(batch) for batch in batches]).cpu()

    def train_epoch(self) -> None:
        parameters = [*self.encoder.train().parameters(), *self.head.parameters()]
        optimizer = torch.optim.AdamW(parameters, lr=5e-5, fused=True)
        texts = random.Random(0).sample(JOB["training_texts"], len(JOB["training_texts"]))
        for batch in self.create_batches(texts, BATCHES_PER_BUCKET * BATCH_SIZE, BATCH_SIZE):
            with torch.autocast(DEVICE.type, torch.bfloat16, enabled=self.use_bf16):
                targets = torch.arange(len(batch), device=DEVICE) % CLASS_COUNT
                loss = torch.nn.functional.cross_entropy(self.compute_logits(batch), targets)
            loss.backward()
            torch.nn.utils.clip_grad_norm_(parameters, 1.0)
            optimizer.step()
            optimizer.zero_grad()


def compute_reference_hidden_states() -> Any:
    """Returns the f32 last hidden states of the comparison texts, as one flat list."""
    classifier = BaselineClassifier(use_bf16=False, sort_by_length=False)
    batches = classifier.create_batches(JOB["comparison_texts"], bucket_size=1, batch_size=1)
    with torch.inference_mode():
        outputs = [classifier.encoder(torch.tensor(batch, device=DEVICE)) for batch in batches]
        return torch.cat([output.last_hidden_state.flatten() for output in outputs]).tolist()


def run_benchmark() -> dict[str, Any]:
    """Returns the fields of `PyTorchResults` in peer.rs."""
    torch.set_num_threads(JOB["thread_count"])
    hidden_states = compute_reference_hidden_states()
    timings: list[dict[str, Any]] = []
    for use_bf16, sort_by_length in [(False, False), (False, True), (True, True)]:
        # Without these instructions, PyTorch emulates bfloat16 many times more slowly.
        if use_bf16 and DEVICE.type == "cpu" and not torch.cpu._is_avx512_bf16_supported():
            continue
        classifier = BaselineClassifier(use_bf16=use_bf16, sort_by_length=sort_by_length)
        precision = "bf16" if use_bf16 else "f32"
        order = "sorted by length" if sort_by_length else "unsorted"
        # Training runs first, because inference casts the parameters to bfloat16.
        timings.append(
            {
                "name": f"PyTorch in {precision}, {order}",
                "training_seconds": measure_min_seconds(classifier.train_epoch),
                "inference_seconds": measure_min_seconds(classifier.run_inference),
            }
        )
    if DEVICE.type == "cpu":
        classifier = BaselineClassifier(use_bf16=False, sort_by_length=True)
        classifier.quantize()
        seconds = measure_min_seconds(classifier.run_inference)
        timings.append({"name": "PyTorch in int8, sorted by length", "inference_seconds": seconds})
    versions = f"PyTorch {torch.__version__} and transformers {transformers.__version__}"
    return {"versions": versions, "hidden_states": hidden_states, "timings": timings}


if sys.argv[1] == "untrained":
    save_untrained_encoder()
else:
    print(json.dumps(run_benchmark()))
