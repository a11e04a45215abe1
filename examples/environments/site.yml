- hosts: app
  gather_facts: false
  tasks:
    - name: Show the database
      ansible.builtin.debug:
        msg: "{{ inventory_hostname }} uses {{ db_endpoint }}"
