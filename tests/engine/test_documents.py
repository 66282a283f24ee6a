from console.engine.documents import agrees, project


def test_a_label_with_no_value_is_still_there():
    labelled, removal = {"metadata": {"labels": {"component": ""}}}, {"metadata": {"labels": {"component": None}}}
    assert not agrees(labelled, removal)
    assert not agrees({"metadata": {}}, project(labelled, removal))
    assert agrees({"metadata": {}}, removal)


def test_an_empty_field_equals_an_absent_one():
    assert agrees({"spec": {"replaces": "", "deployments": []}}, {"spec": {"replaces": None, "deployments": None}})
