# From the repository root: conda env create -f environment.yml
name: will-it-predict
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.16
  - pip
  - pip:
      - -c constraints.txt
      - -e .[test]
