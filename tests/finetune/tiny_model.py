"""Saves a model with random weights, and a tokenizer of bytes, in the folder that is named."""

import sys

from tokenizers import Tokenizer, decoders, models, pre_tokenizers
from transformers import LlamaConfig, LlamaForCausalLM, PreTrainedTokenizerFast

TEMPLATE = (
    "{% for m in messages %}{{ m.role }}: {{ m.content }}<end>{% endfor %}"
    "{% if add_generation_prompt %}assistant: {% endif %}"
)

letters = ["<end>", *sorted(pre_tokenizers.ByteLevel.alphabet())]
of_bytes = Tokenizer(models.BPE({letter: n for n, letter in enumerate(letters)}, []))
of_bytes.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
of_bytes.decoder = decoders.ByteLevel()
PreTrainedTokenizerFast(
    tokenizer_object=of_bytes, eos_token="<end>", pad_token="<end>", chat_template=TEMPLATE
).save_pretrained(sys.argv[1])
sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1}
config = LlamaConfig(
    vocab_size=len(letters), num_attention_heads=2, max_position_embeddings=4096, **sizes
)
LlamaForCausalLM(config).save_pretrained(sys.argv[1])
