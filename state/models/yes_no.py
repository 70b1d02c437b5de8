"""An instruction-tuned encoder-decoder, such as Flan-T5, reduced to one number: its log odds of replying "yes".

Only a child process imports this. It has as much of sentence-transformers' interface as compiling and running need.
"""

from typing import Any

import numpy as np
import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer


class YesNoModel(torch.nn.Module):
    def __init__(self, source: str, model_kwargs: dict[str, Any] | None = None, **options: Any) -> None:
        super().__init__()
        self.tokenizer: Any = AutoTokenizer.from_pretrained(source, local_files_only=True)
        self.model: Any = AutoModelForSeq2SeqLM.from_pretrained(source, local_files_only=True, **(model_kwargs or {}))
        self.max_seq_length, self.prompts, self.default_prompt_name = self.tokenizer.model_max_length, {}, None
        # The rest of the vocabulary would cost a quarter of the decoder's time.
        yes, no = (self.tokenizer(word, add_special_tokens=False).input_ids[0] for word in ("yes", "no"))
        weights = self.model.lm_head.weight.detach()
        self.model.lm_head = torch.nn.Linear(weights.shape[1], 1, bias=False)
        self.model.lm_head.weight.data = (weights[yes] - weights[no])[None]

    def preprocess(self, prompts: list[str]) -> dict[str, torch.Tensor]:
        return dict(self.tokenizer(prompts, truncation=True, return_tensors="pt").to(self.model.device))

    def forward(self, features: dict[str, torch.Tensor]) -> dict[str, torch.Tensor]:
        start = torch.full_like(features["input_ids"][:, :1], self.model.config.decoder_start_token_id)
        return {"scores": self.model(**features, decoder_input_ids=start, use_cache=False).logits[:, 0]}

    def predict(self, prompts: list[str], **options: Any) -> np.ndarray:
        with torch.inference_mode():
            return torch.cat([self(self.preprocess([prompt]))["scores"] for prompt in prompts]).cpu().numpy()
