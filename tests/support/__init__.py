"""What tests of several topics share. The fixtures that hand these out are in conftest.py."""
