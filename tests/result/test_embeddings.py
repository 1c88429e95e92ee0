import sys
from importlib.util import find_spec

import numpy as np
import pytest
from scipy.sparse import csr_array

import carrotpy
from carrotpy.documents import Document
from carrotpy.errors import InputError
from carrotpy.features.embeddings import ENGLISH_MODEL, MULTILINGUAL_MODEL, Embeddings, embed, model_names
from tests.clustering.inputs import POLISH
from tests.result.trees import TEXTS

needs_models = pytest.mark.skipif(not find_spec("sentence_transformers"), reason="needs the models extra")


def documents(texts):
    return [Document("", text) for text in texts]


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"embeddings": np.ones((3, 4))}, r"Documents: 2\. Their shape: \(3, 4\)"),
        ({"embeddings": [1, 2]}, "a row for each document"),
        ({"embeddings": [[1, 2], [3]]}, "dense array of numbers"),
        ({"embeddings": csr_array(np.eye(2))}, "dense array of numbers"),
        ({"embeddings": "auto"}, "dense array of numbers"),
        ({"embeddings": [[1, 2], [3, np.nan]]}, "Row 1 .* NaN"),
        ({"embeddings": np.eye(2), "model": "auto"}, "not both"),
        ({"model": True}, "must be auto, a name"),
    ],
)
def test_bad_embeddings_are_refused(keywords, message):
    with pytest.raises(InputError, match=message):
        carrotpy.cluster(["a", "b"], **keywords)


def test_rows_get_unit_length_and_the_callers_array_is_left_alone():
    given = np.array([[3, 4], [0, 0]], np.float32)
    assert np.allclose(
        carrotpy.cluster(["a", "b"], embeddings=given).embeddings.vectors, [[0.6, 0.8], [0, 0]]
    )
    assert given[0, 0] == 3


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(InputError, match=r"pip install .*\[models\]"):
        carrotpy.cluster(TEXTS, model="some/model")


def test_a_server_can_refuse_the_model_of_a_saved_file():
    saved = carrotpy.cluster(TEXTS, embeddings=Embeddings(np.eye(len(TEXTS)), "some/model")).to_bytes()
    with pytest.raises(InputError, match="some/model, which is not allowed"):
        carrotpy.load(saved).assign(["a"], models=model_names("auto"))


@needs_models
def test_a_saved_file_cannot_make_us_download_a_model(monkeypatch):
    def load(name, **options):
        raise OSError(str(options))

    monkeypatch.setattr("sentence_transformers.SentenceTransformer", load)
    saved = carrotpy.cluster(TEXTS, embeddings=Embeddings(np.eye(len(TEXTS)), "some/model")).to_bytes()
    with pytest.raises(InputError, match="'trust_remote_code': False, 'local_files_only': True"):
        carrotpy.load(saved).assign(["a"])


@needs_models
def test_vectors_are_the_models_own_and_each_text_is_embedded_once():
    from sentence_transformers import SentenceTransformer

    long, steps = "The card reader at the station took my money. " * 200, []
    given = [Document("Card", "declined"), Document(), Document("Card", "declined", "x"), Document("", long)]
    vectors, name = embed(given, progress=lambda done, total: steps.append((done, total)))
    oracle = SentenceTransformer(ENGLISH_MODEL)
    oracle.max_seq_length = 128
    assert (name, steps[-1], vectors[1].any()) == (ENGLISH_MODEL, (2, 2), False)
    assert np.allclose(vectors[[0, 2, 3]], oracle.encode(["Card. declined"] * 2 + [long]), atol=1e-5)


@needs_models
def test_auto_takes_the_multilingual_model_unless_the_input_is_english():
    vectors, name = embed(documents([*POLISH, "A volcano erupts in Iceland"]))
    assert (name, (vectors[:-1] @ vectors[-1]).argmax()) == (MULTILINGUAL_MODEL, 3)


@needs_models
def test_a_model_in_a_folder_embeds_new_documents_after_saving(tmp_path):
    from sentence_transformers import SentenceTransformer

    SentenceTransformer(ENGLISH_MODEL).save(str(tmp_path), create_model_card=False)
    result = carrotpy.load(carrotpy.cluster(TEXTS, model=tmp_path).to_bytes())
    applied = result.apply(["Password reset does not work"])
    assert (result.model, applied.embeddings.vectors.shape) == (str(tmp_path), (1, 384))
    assert applied.assignments == result.assignments[6:7] != [-1]


@needs_models
def test_a_folder_without_a_model_is_named(tmp_path):
    with pytest.raises(InputError, match="Cannot load the model"):
        carrotpy.cluster(TEXTS, model=tmp_path)
